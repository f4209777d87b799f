// Before and after a batch of dot products: those from position `first` of a mask on.

// With B `by_rows`, the column itself stands in for its extent.
KERNEL measure_dots(LINES_PARAMS(a, A), LINES_PARAMS(b, B), uint by_rows, uint first,
                    global const uint *rows, global const uint *columns, uint count,
                    global uint4 *extents, global uint *starts, global uint *lengths) {
    FOR_EACH(i, count) {
        uint column = columns[first + i];
        uint2 left = EXTENT(a, rows[first + i]);
        uint2 right = by_rows ? (uint2)(column) : EXTENT(b, column);
        extents[i] = (uint4)(left, right);
        starts[i] = 0;
        lengths[i] = min(left.y - left.x, by_rows ? NOWHERE : right.y - right.x);
    }
}

KERNEL place_dots(uint first, uint count, global const uchar *present, global const Sum *values,
                  global uchar *out_present, global Sum *out_values) {
    FOR_EACH(i, count) {
        out_present[first + i] = !present || present[i];
        out_values[first + i] = values[i];
    }
}
