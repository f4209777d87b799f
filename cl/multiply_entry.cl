// One entry of the matrix `a`, sparse or dense, times an entry of the vector.

// The index across its line of entry k, which is at `position` in that line.
#define INDEX_OF(k, position) (A_FORM == SPARSE ? a_indices[k] : (position))

// Entry k is at (row, column). A cell of a dense matrix that is absent takes no part, whatever
// `multiply` would make of it.
#define MULTIPLY_ENTRY(k, row, column, has_x, x, out) \
    ((A_FORM != BITMAP || a_present[k]) &&            \
     multiply(true, read_A(a_values, k), has_x, x, row, column, 0, out))
