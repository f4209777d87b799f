// What the kernels of C = A·B share. Rows of C are numbered as A's lines are.

#define LINES_PARAMS(name, T)                                                       \
    uint name##_lines, global const uint *name##_ids, global const uint *name##_offsets, \
        SLOTS_PARAMS(name, T)
#define LINES_ARGS(name) name##_lines, name##_ids, name##_offsets, SLOTS_ARGS(name)
#define EXTENT(name, id) line_extent(id, name##_lines, name##_ids, name##_offsets)
#define ID_OF(name, line) (name##_ids ? name##_ids[line] : (uint)(line))

// A mask is sparse rows or, if negated, may be a dense matrix's flags, `mask_cells`. With none,
// `mask_offsets` and `mask_cells` are null and `mask_negated` is set.
#define MASK_PARAMS                                                                      \
    uint mask_lines, global const uint *mask_ids, global const uint *mask_offsets,       \
        global const uint *mask_indices, uint mask_negated, global const uchar *mask_cells, \
        uint mask_row_step, uint mask_column_step
#define MASK_ARGS                                                                  \
    mask_lines, mask_ids, mask_offsets, mask_indices, mask_negated, mask_cells,    \
        mask_row_step, mask_column_step
#define MASK_CELL(id, column) \
    mask_cells[(ulong)(id) * mask_row_step + (ulong)(column) * mask_column_step]

#define FACTOR_PARAMS LINES_PARAMS(a, A), LINES_PARAMS(b, B), MASK_PARAMS
#define FACTOR_ARGS LINES_ARGS(a), LINES_ARGS(b), MASK_ARGS

// The product of A's entry k, which is in `row`, and B's entry q. Both matrices are sparse.
#define PRODUCT(row, k, q, out)                                                                 \
    multiply(true, read_A(a_values, k), true, read_B(b_values, q), ID_OF(a, row), a_indices[k], \
             b_indices[q], out)

INLINE uint2 mask_row(uint id, MASK_PARAMS) {
    return mask_offsets ? EXTENT(mask, id) : (uint2)(0, 0);
}

// Where `index` is among the entries of a line, else NOWHERE.
INLINE uint locate(global const uint *indices, uint2 line, uint index) {
    uint at = lower_bound(indices, line.x, line.y, index);
    return at < line.y && indices[at] == index ? at : NOWHERE;
}

// The steps that an entry of A takes in A·B: one for each entry of the row of B that it meets or,
// if a mask that keeps its positions has a shorter row, one for each entry of that.

INLINE bool steps_through_mask(uint2 met, uint2 masked, uint mask_negated) {
    return !mask_negated && masked.y - masked.x < met.y - met.x;
}

// For the step at `at` of A's entry k, which is in `row`: its column, and the entry of B to
// multiply by, else NOWHERE.
INLINE uint partner(uint row, uint k, uint at, uint *column, FACTOR_PARAMS) {
    uint2 masked = mask_row(ID_OF(a, row), MASK_ARGS);
    uint2 met = mask_negated ? (uint2)(0, 0) : EXTENT(b, a_indices[k]);
    if (steps_through_mask(met, masked, mask_negated)) {
        *column = mask_indices[at];
        return locate(b_indices, met, *column);
    }
    *column = b_indices[at];
    if (mask_cells) return MASK_CELL(ID_OF(a, row), *column) ? NOWHERE : at;
    return (locate(mask_indices, masked, *column) == NOWHERE) == (mask_negated != 0) ? at : NOWHERE;
}
