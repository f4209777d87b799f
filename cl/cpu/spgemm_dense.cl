// A·B for dense B. A block of C stays in registers while rows of B stream past it, and the
// compiler vectorises across its columns. A dense A lends each row of B to four of its own rows.

#define BLOCK_ROWS (A_FORM == SPARSE ? 1 : 4)
#define BLOCK_COLUMNS 32

#define OUT_PARAMS uint width, global uchar *out_present, global Sum *out_values
#define OUT_ARGS width, out_present, out_values

// Adds the products of entry `position` of each row. With no DROPS, neither flag is read.
INLINE void add_step(ulong row, uint rows, ulong column, uint columns, ulong position, bool begun,
                     Sum sums[][BLOCK_COLUMNS], uchar found[][BLOCK_COLUMNS],
                     uchar wanted[][BLOCK_COLUMNS], uint width, LINES_PARAMS(a, A),
                     SLOTS_PARAMS(b, B), CLOSURE_PARAMS) {
    for (uint r = 0; r < rows; r++) {
        ulong k = a_offsets[row + r] + position;
        ulong inner = A_FORM == SPARSE ? a_indices[k] : position, q = inner * width + column;
        uint id = ID_OF(a, row + r);
        if (A_FORM == BITMAP && !a_present[k]) continue;
        A a = read_A(a_values, k);
        for (uint c = 0; c < columns; c++) {
            Sum sum;
            bool has_b = (B_FORM != BITMAP || b_present[q + c]) & (!DROPS || wanted[r][c]);
            bool has_term =
                multiply(true, a, has_b, read_B(b_values, q + c), id, inner, column + c, &sum);
            has_term = add(DROPS ? found[r][c] : begun, sums[r][c], has_term, sum, &sum);
            sums[r][c] = sum;
            if (DROPS) found[r][c] = has_term;
        }
    }
}

INLINE uint multiply_block(ulong row, uint rows, ulong column, uint columns, LINES_PARAMS(a, A),
                           SLOTS_PARAMS(b, B), FILTER_PARAMS, OUT_PARAMS, CLOSURE_PARAMS) {
    Sum sums[BLOCK_ROWS][BLOCK_COLUMNS] = {0};
    uchar found[BLOCK_ROWS][BLOCK_COLUMNS] = {0}, wanted[BLOCK_ROWS][BLOCK_COLUMNS];
    for (uint r = 0; DROPS && r < rows; r++)
        for (uint c = 0; c < columns; c++)
            wanted[r][c] = allows((row + r) * width + column + c, FILTER_ARGS);
    ulong length = a_offsets[row + 1] - a_offsets[row];
#define ADD_STEP(position, begun)                                                               \
    add_step(row, rows, column, columns, position, begun, sums, found, wanted, width,    \
             LINES_ARGS(a), SLOTS_ARGS(b), CLOSURE_ARGS)
    if (!DROPS && length > 0) ADD_STEP(0, false);
    for (ulong position = !DROPS; position < length; position++) ADD_STEP(position, true);

    uint count = 0;
    for (uint r = 0; r < rows; r++) {
        ulong cell = (row + r) * width + column;
        for (uint c = 0; c < columns; c++) out_values[cell + c] = sums[r][c];
        for (uint c = 0; c < columns; c++) count += DROPS ? found[r][c] : length > 0;
        // Tested outside the loop, as a masked vector store to null is very slow.
        if (!out_present) continue;
        for (uint c = 0; c < columns; c++) out_present[cell + c] = DROPS ? found[r][c] : length > 0;
    }
    return count;
}

// Work-groups form a grid over C: `strips` across, and the rest down.
KERNEL times_dense(LINES_PARAMS(a, A), SLOTS_PARAMS(b, B), FILTER_PARAMS, uint strips, OUT_PARAMS,
                   global uint *status, CLOSURE_PARAMS) {
    ulong steps = (ulong)a_lines + a_count, band = GROUP / strips, bands = GROUPS / strips;
    ulong top = lines_after(a_offsets, a_lines, steps * band / bands);
    ulong bottom = lines_after(a_offsets, a_lines, steps * (band + 1) / bands);
    ulong blocks = ((ulong)width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS, strip = GROUP % strips;
    uint count = 0;
    for (ulong block = blocks * strip / strips; block < blocks * (strip + 1) / strips; block++) {
        ulong column = block * BLOCK_COLUMNS;
        for (ulong row = top; row < bottom; row += BLOCK_ROWS) {
            uint rows = min(bottom - row, (ulong)BLOCK_ROWS);
            uint columns = min(width - column, (ulong)BLOCK_COLUMNS);
#define MULTIPLY_BLOCK(rows, columns) \
    multiply_block(row, rows, column, columns, LINES_ARGS(a), SLOTS_ARGS(b), FILTER_ARGS, \
                   OUT_ARGS, CLOSURE_ARGS)
            count += rows == BLOCK_ROWS && columns == BLOCK_COLUMNS
                         ? MULTIPLY_BLOCK(BLOCK_ROWS, BLOCK_COLUMNS)
                         : MULTIPLY_BLOCK(rows, columns);
        }
    }
    report_count(status, count, 0);
}
