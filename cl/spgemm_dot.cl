// Dot products of A's rows and B's columns at given positions, as terms for reduce_lines.cl.
// Each walks the shorter of its two lines, and looks each index up in the other. With B `by_rows`,
// it walks A's row, and looks the column up in each row of B that it meets.

#define LOCATE(name, form, line, index) \
    (form == SPARSE ? locate(name##_indices, line, index) : (line).x + (index))

#define TERM_PARAMS \
    global const uint4 *extents, SLOTS_PARAMS(a, A), LINES_PARAMS(b, B), uint by_rows
#define TERM_ARGS extents, SLOTS_ARGS(a), LINES_ARGS(b), by_rows

INLINE bool term(ulong entry, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
    const Sum zero = {0};
    *out = zero;
    uint4 both = extents[(uint)entry - position];
    uint k = both.x + position, q = both.z + position;
    if (by_rows || both.y - both.x <= both.w - both.z) {
        uint inner = A_FORM == SPARSE ? a_indices[k] : position;
        uint2 line = by_rows ? EXTENT(b, inner) : both.zw;
        q = LOCATE(b, B_FORM, line, by_rows ? both.z : inner);
    } else {
        k = LOCATE(a, A_FORM, both.xy, B_FORM == SPARSE ? b_indices[q] : position);
    }
    return k != NOWHERE && q != NOWHERE && (A_FORM != BITMAP || a_present[k]) &&
           (B_FORM != BITMAP || b_present[q]) && PRODUCT(k, q, out);
}
