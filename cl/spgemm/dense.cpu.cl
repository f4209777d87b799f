// A block of C stays in registers while rows of B stream past it, and the
// compiler vectorises across its columns. A dense A lends each row of B to four of its own rows.

extern uint BLOCK_COLUMNS;
#define BLOCK_ROWS (A_FORM == SPARSE ? 1 : 4)
// The rows of B that a sparse A meets lie anywhere, so they are fetched this many entries early.
#define AHEAD 16
// A result of this many bytes would leave the cache before anything read it.
#define STREAMED_BYTES (16 << 20)

// A whole block takes no loop, or its sums would be kept in memory.
#define FOR_EACH_COLUMN(c, statement)                                                         \
    if (columns == BLOCK_COLUMNS) {                                                           \
        AS_VECTORS(BLOCK_COLUMNS) for (ulong c = 0; c < BLOCK_COLUMNS; c++) statement;        \
    } else                                                                                    \
        for (ulong c = 0; c < columns; c++) statement

// Adds `left` times B's cell q. With no DROPS, neither flag is read.
INLINE void add_cell(Sum *sum, uchar *found, const uchar *wanted, bool begun, A left, ulong q,
                     uint row, uint inner, uint column, Slots_B b, Closures closures) {
    Sum term;
    bool has_b = (B_FORM != BITMAP || b.present[q]) & (!DROPS || *wanted);
    bool has_term = multiply(true, left, has_b, read_B(b, q), row, inner, column, &term);
    has_term = add(DROPS ? *found : begun, *sum, has_term, term, &term);
    *sum = term;
    if (DROPS) *found = has_term;
}

// Adds the products of entry `position` of each row.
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
#pragma unroll
            for (uint c = 0; c < BLOCK_COLUMNS; c += PER_CACHE_LINE(B))
                if (c < columns) PREFETCH(b.values + ahead + c);
        }
        A left = read_A(a, k);
        FOR_EACH_COLUMN(c, add_cell(sums[r] + c, found[r] + c, wanted[r] + c, begun, left, q + c,
                                    id, inner, column + c, b, closures));
    }
}

INLINE void store_row(const Sum *sums, uint columns, bool streams, global Sum *to) {
    const ulong bytes = BLOCK_COLUMNS * sizeof(Sum);
    if (streams && columns == BLOCK_COLUMNS && ((size_t)to | bytes) % 64 == 0) {
#pragma unroll
        for (ulong i = 0; i < bytes / 64; i++)
            STREAM(SIXTEEN(const private, (const uchar *)sums + 64 * i), (global uint16 *)to + i);
    } else {
        FOR_EACH_COLUMN(c, to[c] = sums[c]);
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
        bool streams = (ulong)a.lines * width * sizeof(Sum) >= STREAMED_BYTES;
        store_row(sums[r], columns, streams, out.values + cell);
        for (uint c = 0; c < columns; c++) count += FOUND(r, c);
        // Tested outside the loop, as a masked vector store to null is very slow.
        if (!out.present) continue;
        for (uint c = 0; c < columns; c++) out.present[cell + c] = FOUND(r, c);
#endif
    }
    return count;
}

// Work-groups form a grid over C: `strips` across, and the rest down.
KERNEL times_dense(Lines_A a, Slots_B b, Filter mask, uint width, uint strips,
                   Cells_Sum out, Cells_Sum onto, Status status, Closures closures) {
    ulong steps = (ulong)a.lines + a.count, band = GROUP / strips, bands = GROUPS / strips;
    ulong top = lines_after(a.offsets, a.lines, steps * band / bands);
    ulong bottom = lines_after(a.offsets, a.lines, steps * (band + 1) / bands);
    ulong blocks = ((ulong)width + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS, strip = GROUP % strips;
    uint count = 0;
    for (ulong block = blocks * strip / strips; block < blocks * (strip + 1) / strips; block++) {
        ulong column = block * BLOCK_COLUMNS;
        for (ulong row = top; row < bottom; row += BLOCK_ROWS) {
            uint rows = BLOCK_ROWS == 1 ? 1 : min(bottom - row, (ulong)BLOCK_ROWS);
            uint columns = min(width - column, (ulong)BLOCK_COLUMNS);
#define MULTIPLY_BLOCK(rows, columns) \
    multiply_block(row, rows, column, columns, a, b, mask, width, out, onto, closures)
            count += rows == BLOCK_ROWS && columns == BLOCK_COLUMNS
                         ? MULTIPLY_BLOCK(BLOCK_ROWS, BLOCK_COLUMNS)
                         : MULTIPLY_BLOCK(rows, columns);
        }
    }
    END_STREAMING();
    report_count(status, count, 0);
}
