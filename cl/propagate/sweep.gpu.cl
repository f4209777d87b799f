// A work-item for each vertex.

INLINE void finish_vertices(ulong begin, ulong end, uint level, Sorted sorted, Sweep sweep,
                            Closures closures) {
    uint2 earlier = earlier_levels(level, sorted);
    for (ulong place = begin + LANE; place < end; place += GROUP_SIZE) {
        ulong j = sorted.order[place];
        Sum sum = {0};
        bool has_sum = false;
        for (ulong k = sweep.columns.offsets[j]; k < sweep.columns.offsets[j + 1]; k++)
            if (COMES_FROM(earlier, k)) has_sum = add_entry(k, j, has_sum, &sum, sweep, closures);
        finish_vertex(j, level, has_sum, sum, sweep, closures);
    }
}
