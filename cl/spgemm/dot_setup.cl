// Before and after a batch of dot products.

#include "spgemm/dots"

KERNEL measure_dots(Dots dots, Selection out) {
    FOR_EACH(i, out.lines) {
        uint column = dots.columns[dots.first + i];
        uint2 left = EXTENT(dots.a, dots.rows[dots.first + i]);
        uint2 right = dots.by_rows ? (uint2)(column) : EXTENT(dots.b, column);
        dots.extents[i] = (uint4)(left, right);
        out.starts[i] = 0;
        out.offsets[i] = min(left.y - left.x, dots.by_rows ? NOWHERE : right.y - right.x);
    }
}

KERNEL place_dots(uint first, Cells_Sum sums, Cells_Sum out) {
    FOR_EACH(i, sums.len) {
        out.present[first + i] = !sums.present || sums.present[i];
        out.values[first + i] = sums.values[i];
    }
}
