// The vertices of each row in the order of their levels, by a counting sort.

// Each row has `vertices` of the `levels` and the `order`, and one more of the `ends`.
// A vertex with no level has NOWHERE, and comes last. Level l ends at `ends[l]` of the order.
typedef struct {
    uint vertices;
    global uint *levels;
    global uint *order;
    global uint *ends;
    global uint *depths;
} Sorted;

INLINE void move_to_levels_of(Sorted *sorted, ulong row) {
    sorted->levels += row * sorted->vertices;
    sorted->order += row * sorted->vertices;
    sorted->ends += row * (sorted->vertices + 1ul);
    sorted->depths += row;
}

#define COUNT_ONE(counter) (GROUP_SIZE == 1 ? (*(counter))++ : atomic_inc(counter))

// A work-group sorts a row. It counts the levels that are out of range, and leaves them out.
KERNEL sort_levels(global const uchar *optional present, global const uint *given,
                   Sorted restrict all, Status status) {
    GROUP_SCRATCH;
    Sorted own = all;
    move_to_levels_of(&own, GROUP);
    ulong first = (ulong)GROUP * own.vertices;
    uint depth = 0, refused = 0;
    for (ulong j = LANE; j < own.vertices; j += GROUP_SIZE) {
        bool has_level = !present || present[first + j], is_valid = given[first + j] < own.vertices;
        uint level = (has_level & is_valid) ? given[first + j] : NOWHERE;
        own.levels[j] = level;
        depth = max(depth, level + 1);
        refused += has_level & !is_valid;
    }
    depth = group_max(depth, group_scratch);
    for (ulong level = LANE; level <= depth; level += GROUP_SIZE) own.ends[level] = 0;
    SYNC_GLOBAL();
    for (ulong j = LANE; j < own.vertices; j += GROUP_SIZE)
        COUNT_ONE(own.ends + min(own.levels[j], depth));
    SYNC_GLOBAL();
    uint placed = 0;
    ulong begun = 0;
    do {
        ulong level = begun + LANE;
        uint begin = group_scan(level <= depth ? own.ends[level] : 0, &placed, group_scratch);
        if (level <= depth) own.ends[level] = begin;
    } while ((begun += GROUP_SIZE) <= depth);
    SYNC_GLOBAL();
    for (ulong j = LANE; j < own.vertices; j += GROUP_SIZE)
        own.order[COUNT_ONE(own.ends + min(own.levels[j], depth))] = j;
    if (LANE == 0) *own.depths = depth;
    report_count(status, refused, group_scratch);
}
