// The extent of each chosen line: those in `chosen`, or else all. One that the filter
// rules out, or that the matrix does not hold, is empty.

KERNEL select_lines(Outline all, global const uint *optional chosen, Filter filter, Selection out) {
    FOR_EACH(i, out.lines) {
        uint id = chosen ? chosen[i] : ID_OF(all, i);
        uint2 extent = chosen ? EXTENT(all, id) : (uint2)(all.offsets[i], all.offsets[i + 1]);
        out.starts[i] = extent.x;
        out.offsets[i] = allows(filter, 0, id) ? extent.y - extent.x : 0;
    }
}
