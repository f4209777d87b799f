// The extent of each chosen line: those in `chosen`, or else all. One that the filter
// rules out, or that the matrix does not hold, is empty.

KERNEL select_lines(OUTLINE_PARAMS, uint count, global const uint *chosen, FILTER_PARAMS,
                    global uint *starts, global uint *lengths) {
    FOR_EACH(i, count) {
        uint id = chosen ? chosen[i] : line_ids ? line_ids[i] : i;
        uint2 extent = chosen ? line_extent(id, OUTLINE_ARGS) : (uint2)(offsets[i], offsets[i + 1]);
        starts[i] = extent.x;
        lengths[i] = allows(id, FILTER_ARGS) ? extent.y - extent.x : 0;
    }
}
