// One entry of a matrix, sparse or dense, times an entry of the vector.

extern Values A, X;
extern Form A_FORM;
extern bool A_IS_READ;
extern Closure multiply;

// The index across its line of entry k, which is at `position` in that line.
#define INDEX_OF(a, k, position) (A_FORM == SPARSE ? a.indices[k] : (position))

#define PREFETCH_ENTRY(a, k)                         \
    if (A_FORM == SPARSE) PREFETCH(a.indices + (k)); \
    if (A_IS_READ) PREFETCH(a.values + (k))

// Entry k is at (row, column). A cell of a dense matrix that is absent takes no part, whatever
// `multiply` would make of it.
#define MULTIPLY_ENTRY(a, k, row, column, has_x, x, out) \
    ((A_FORM != BITMAP || a.present[k]) &&               \
     multiply(true, read_A(a, k), has_x, x, row, column, 0, out))
