// Dot products of A's rows and B's columns at given positions, as terms for reduce_lines.cl.
// Each walks the shorter of its two lines, and looks each index up in the other. With B `by_rows`,
// it walks A's row, and looks the column up in each row of B that it meets.

#define LOCATE(name, form, line, index) \
    (form == SPARSE ? locate(name##_indices, line, index) : (line).x + (index))

#define TERM_PARAMS                                                                        \
    uint first_dot, global const uint *rows, global const uint *columns,                   \
        global const uint4 *extents, SLOTS_PARAMS(a, A), LINES_PARAMS(b, B), uint by_rows
#define TERM_ARGS first_dot, rows, columns, extents, SLOTS_ARGS(a), LINES_ARGS(b), by_rows
#define TERM_IN_LINE(line, k, position, out) dot_term(line, position, out, TERM_ARGS, CLOSURE_ARGS)

INLINE bool dot_term(ulong line, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
    const Sum zero = {0};
    *out = zero;
    uint4 both = extents[line];
    uint k = both.x + position, q = both.z + position, inner;
    if (by_rows || both.y - both.x <= both.w - both.z) {
        inner = A_FORM == SPARSE ? a_indices[k] : position;
        uint2 met = by_rows ? EXTENT(b, inner) : both.zw;
        q = LOCATE(b, B_FORM, met, by_rows ? both.z : inner);
    } else {
        inner = B_FORM == SPARSE ? b_indices[q] : position;
        k = LOCATE(a, A_FORM, both.xy, inner);
    }
    return k != NOWHERE && q != NOWHERE && (A_FORM != BITMAP || a_present[k]) &&
           (B_FORM != BITMAP || b_present[q]) &&
           multiply(true, read_A(a_values, k), true, read_B(b_values, q), rows[first_dot + line],
                    inner, columns[first_dot + line], out);
}
