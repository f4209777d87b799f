// A block of C stays in registers while rows of B stream past it, and the
// compiler vectorises across its columns. A dense A lends each row of B to four of its own rows.

extern uint BLOCK_COLUMNS;
#define BLOCK_ROWS (A_FORM == SPARSE ? 1 : 4)
// The rows of B that a sparse A meets lie anywhere, so they are fetched this many entries early.
#define AHEAD 16

// Adds the products of entry `position` of each row. With no DROPS, neither flag is read.
INLINE void add_step(ulong row, uint rows, ulong column, uint columns, ulong position, bool begun,
                     Sum sums[][BLOCK_COLUMNS], uchar found[][BLOCK_COLUMNS],
                     uchar wanted[][BLOCK_COLUMNS], uint width, Lines_A a, Slots_B b,
                     Closures closures) {
    for (uint r = 0; r < rows; r++) {
        ulong k = a.offsets[row + r] + position;
        ulong inner = A_FORM == SPARSE ? a.indices[k] : position, q = inner * width + column;
        uint id = ID_OF(a, row + r);
        if (A_FORM == BITMAP && !a.present[k]) continue;
        if (A_FORM == SPARSE && B_IS_READ) {
            ulong ahead = (ulong)a.indices[min(k + AHEAD, a.count - 1ul)] * width + column;
            for (uint c = 0; c < columns; c += PER_CACHE_LINE(B)) PREFETCH(b.values + ahead + c);
        }
        A left = read_A(a, k);
        for (uint c = 0; c < columns; c++) {
            Sum sum;
            bool has_b = (B_FORM != BITMAP || b.present[q + c]) & (!DROPS || wanted[r][c]);
            bool has_term =
                multiply(true, left, has_b, read_B(b, q + c), id, inner, column + c, &sum);
            has_term = add(DROPS ? found[r][c] : begun, sums[r][c], has_term, sum, &sum);
            sums[r][c] = sum;
            if (DROPS) found[r][c] = has_term;
        }
    }
}

INLINE uint multiply_block(ulong row, uint rows, ulong column, uint columns, Lines_A a, Slots_B b,
                           Filter mask, uint width, Cells_Sum out, Cells_Sum onto,
                           Closures closures) {
    Sum sums[BLOCK_ROWS][BLOCK_COLUMNS] = {0};
    uchar found[BLOCK_ROWS][BLOCK_COLUMNS] = {0}, wanted[BLOCK_ROWS][BLOCK_COLUMNS];
    for (uint r = 0; DROPS && r < rows; r++)
        for (uint c = 0; c < columns; c++)
            wanted[r][c] = allows(mask, row + r, column + c);
    ulong length = a.offsets[row + 1] - a.offsets[row];
#define ADD_STEP(at, begun) \
    add_step(row, rows, column, columns, at, begun, sums, found, wanted, width, a, b, closures)
    if (!DROPS && length > 0) ADD_STEP(0, false);
    for (ulong position = !DROPS; position < length; position++) ADD_STEP(position, true);

#define FOUND(r, c) (DROPS ? found[r][c] : length > 0)
    uint count = 0;
    for (uint r = 0; r < rows; r++) {
        ulong cell = (row + r) * width + column;
#ifdef combine
        for (uint c = 0; c < columns; c++)
            count += store_sum(cell + c, FOUND(r, c), sums[r][c], out, onto, closures);
#else
        for (uint c = 0; c < columns; c++) out.values[cell + c] = sums[r][c];
        for (uint c = 0; c < columns; c++) count += FOUND(r, c);
        // Tested outside the loop, as a masked vector store to null is very slow.
        if (!out.present) continue;
        for (uint c = 0; c < columns; c++) out.present[cell + c] = FOUND(r, c);
#endif
    }
    return count;
}

// Work-groups form a grid over C: `strips` across, and the rest down.
KERNEL times_dense(Lines_A a, Slots_B b, Filter mask, uint width, uint strips, Cells_Sum out,
                   Cells_Sum onto, Status status, Closures closures) {
    ulong steps = (ulong)a.lines + a.count, band = GROUP / strips, bands = GROUPS / strips;
    ulong top = lines_after(a.offsets, a.lines, steps * band / bands);
    ulong bottom = lines_after(a.offsets, a.lines, steps * (band + 1) / bands);
    ulong blocks = ((ulong)width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS, strip = GROUP % strips;
    uint count = 0;
    for (ulong block = blocks * strip / strips; block < blocks * (strip + 1) / strips; block++) {
        ulong column = block * BLOCK_COLUMNS;
        for (ulong row = top; row < bottom; row += BLOCK_ROWS) {
            uint rows = min(bottom - row, (ulong)BLOCK_ROWS);
            uint columns = min(width - column, (ulong)BLOCK_COLUMNS);
#define MULTIPLY_BLOCK(rows, columns) \
    multiply_block(row, rows, column, columns, a, b, mask, width, out, onto, closures)
            count += rows == BLOCK_ROWS && columns == BLOCK_COLUMNS
                         ? MULTIPLY_BLOCK(BLOCK_ROWS, BLOCK_COLUMNS)
                         : MULTIPLY_BLOCK(rows, columns);
        }
    }
    report_count(status, count, 0);
}
