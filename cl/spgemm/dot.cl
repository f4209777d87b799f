// Dot products, as terms. Each goes through the shorter of its two lines, and looks each index up
// in the other. With B by rows, it looks the column up in each row of B that A's row meets.

#include "spgemm/dots"

typedef struct {
    Dots dots;
} Terms;

#define LOCATE(of, form, line, index) \
    (form == SPARSE ? locate(of.indices, line, index) : (line).x + (index))

INLINE bool term(Terms terms, ulong line, ulong at, uint position, Sum *out, Closures closures) {
    const Dots dots = terms.dots;
    const Sum zero = {0};
    *out = zero;
    uint4 both = dots.extents[line];
    uint k = both.x + position, q = both.z + position, inner;
    if (dots.by_rows || both.y - both.x <= both.w - both.z) {
        inner = A_FORM == SPARSE ? dots.a.indices[k] : position;
        uint2 met = dots.by_rows ? EXTENT(dots.b, inner) : both.zw;
        q = LOCATE(dots.b, B_FORM, met, dots.by_rows ? both.z : inner);
    } else {
        inner = B_FORM == SPARSE ? dots.b.indices[q] : position;
        k = LOCATE(dots.a, A_FORM, both.xy, inner);
    }
    return k != NOWHERE && q != NOWHERE && (A_FORM != BITMAP || dots.a.present[k]) &&
           (B_FORM != BITMAP || dots.b.present[q]) &&
           multiply(true, read_A(dots.a, k), true, read_B(dots.b, q), dots.rows[dots.first + line],
                    inner, dots.columns[dots.first + line], out);
}
