// The entries that wait for their buckets, parked in a cell for each vertex.

INLINE void report_lowest(global uint *word, uint mine, local uint *scratch) {
    uint inverted = group_max(~mine, scratch);
    if (LANE == 0) atomic_max(word, inverted);
}

KERNEL park(uint count, global const uint *vertices, global const State *list, global uchar *waits,
            global State *values) {
    FOR_EACH(i, count) {
        waits[vertices[i]] = 1;
        values[vertices[i]] = list[i];
    }
}

KERNEL find_lowest(uint len, global const uchar *waits, global const State *values,
                   global uint *report, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint lowest = UINT_MAX;
    FOR_EACH(j, len) lowest = min(lowest, waits[j] ? bucket(values[j]) : UINT_MAX);
    report_lowest(report + LOWEST, lowest, group_scratch);
}

// Parts the lowest bucket, which is due, from the later ones.
KERNEL split_lowest(uint len, global const uchar *restrict waits,
                    global const State *restrict values, global const uint *restrict offsets,
                    global uchar *restrict due, global uchar *restrict later, global uint *report,
                    CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint lowest = ~report[LOWEST], follows = UINT_MAX, due_count = 0, later_count = 0, edges = 0;
    FOR_EACH(j, len) {
        uint in_bucket = waits[j] ? bucket(values[j]) : lowest;
        bool is_later = in_bucket != lowest, is_due = waits[j] & !is_later;
        due[j] = is_due;
        later[j] = is_later;
        due_count += is_due;
        later_count += is_later;
        edges += is_due ? offsets[j + 1] - offsets[j] : 0;
        follows = min(follows, is_later ? in_bucket : UINT_MAX);
    }
    ADD_TO_REPORT(NEXT, due_count);
    ADD_TO_REPORT(EDGES, edges);
    ADD_TO_REPORT(LATER, later_count);
    report_lowest(report + FOLLOWS, follows, group_scratch);
}
