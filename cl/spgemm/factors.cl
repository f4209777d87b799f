// What the kernels of C = A·B share. Rows of C are numbered as A's lines are.

#include "primitive/sum"
#include "spgemm/steps"
extern Values A, B;
extern Form A_FORM, B_FORM;
// Whether B's values matter, and whether a position that has a pair of entries can be absent.
extern bool B_IS_READ, DROPS;
extern Closure multiply;

// The rows of C. While they are being counted there are no entries, and `offsets` takes the counts.
typedef struct {
    global uint *offsets;
    global uint *optional indices;
    global Sum *optional values;
} Rows;

// The product of A's entry k, which is in `row`, and B's entry q. Both matrices are sparse.
#define PRODUCT(row, k, q, out) \
    multiply(true, read_A(a, k), true, read_B(b, q), ID_OF(a, row), a.indices[k], b.indices[q], out)

// For the step at `at` of A's entry k, which is in `row`: its column, and the entry of B to
// multiply by, else NOWHERE.
INLINE uint partner(uint row, uint k, uint at, uint *column, Lines_A a, Lines_B b, Filter mask) {
    if (!mask.negated) {
        uint2 met = EXTENT(b, a.indices[k]);
        if (steps_through_mask(met, filter_row(mask, ID_OF(a, row)), mask)) {
            *column = mask.indices[at];
            return locate(b.indices, met, *column);
        }
    }
    *column = b.indices[at];
    return allows(mask, ID_OF(a, row), *column) ? at : NOWHERE;
}
