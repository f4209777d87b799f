// The entries that wait for their buckets, set aside in a cell for each vertex.

#include "propagate/counts"
extern Type State;
extern Closure bucket;

INLINE void report_lowest(global uint *word, uint mine, local uint *scratch) {
    uint inverted = group_max(~mine, scratch);
    if (LANE == 0) atomic_max(word, inverted);
}

KERNEL set_aside(Entries_State list, Cells_State waiting) {
    FOR_EACH(i, list.count) {
        waiting.present[list.indices[i]] = 1;
        waiting.values[list.indices[i]] = list.values[i];
    }
}

KERNEL find_lowest(Cells_State waiting, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint lowest = UINT_MAX;
    FOR_EACH(j, waiting.len)
        lowest = min(lowest, waiting.present[j] ? bucket(waiting.values[j]) : UINT_MAX);
    report_lowest(&COUNTS->lowest, lowest, group_scratch);
}

// Parts the lowest bucket, which is due, from the later ones.
KERNEL split_lowest(Cells_State restrict waiting, Outline restrict rows, global uchar *restrict due,
                    global uchar *restrict later, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint lowest = ~COUNTS->lowest, follows = UINT_MAX, due_count = 0, later_count = 0, edges = 0;
    FOR_EACH(j, waiting.len) {
        uint in_bucket = waiting.present[j] ? bucket(waiting.values[j]) : lowest;
        bool is_later = in_bucket != lowest, is_due = waiting.present[j] & !is_later;
        due[j] = is_due;
        later[j] = is_later;
        due_count += is_due;
        later_count += is_later;
        edges += is_due ? rows.offsets[j + 1] - rows.offsets[j] : 0;
        follows = min(follows, is_later ? in_bucket : UINT_MAX);
    }
    ADD_TO_COUNT(next, due_count);
    ADD_TO_COUNT(edges, edges);
    ADD_TO_COUNT(later, later_count);
    report_lowest(&COUNTS->follows, follows, group_scratch);
}
