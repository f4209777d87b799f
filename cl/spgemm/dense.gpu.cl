// A work-item for each cell of C, so there are no `strips`. Neighbours take neighbouring columns,
// and so read B together.

#if A_FORM == SPARSE
// Where a share's cells begin. Each costs the entries in its row of A, and one more.
INLINE ulong first_cell(uint share, global const uint *offsets, uint rows, uint width) {
    if (share == GROUPS) return (ulong)rows * width;
    ulong cost = ((ulong)offsets[rows] + rows) * width / GROUPS * share;
    ulong row = lines_after(offsets, rows, cost / width);
    cost -= (offsets[row] + row) * width;
    return row * width + cost / (offsets[row + 1] - offsets[row] + 1ul);
}

KERNEL times_dense(Lines_A a, Slots_B b, Filter mask, uint width, uint strips,
                   Cells_Sum out, Cells_Sum onto, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint count = 0;
    ulong stop = first_cell(GROUP + 1, a.offsets, a.lines, width);
    for (ulong cell = first_cell(GROUP, a.offsets, a.lines, width) + LANE; cell < stop; cell += GROUP_SIZE) {
        uint row = (uint)cell / width, column = cell - row * width;
        Sum sum = {0}, term;
        bool found = false;
        uint end = allows(mask, row, column) ? a.offsets[row + 1] : 0;
        for (uint k = a.offsets[row]; k < end; k++) {
            uint q = a.indices[k] * width + column;
            bool has_b = B_FORM != BITMAP || b.present[q];
            bool has_term = multiply(true, read_A(a, k), has_b, read_B(b, q),
                                     ID_OF(a, row), a.indices[k], column, &term);
            found = add(found, sum, has_term, term, &sum);
        }
        count += store_sum(cell, found, sum, out, onto, closures);
    }
    report_count(status, count, group_scratch);
}
#else
// Square tiles of both operands pass through local memory. Work-items beyond the square idle.
#define SIDE (GROUP_SIZE >= 256 ? 16 : GROUP_SIZE >= 64 ? 8 : GROUP_SIZE >= 16 ? 4 : 1)

KERNEL times_dense(Lines_A a, Slots_B b, Filter mask, uint width, uint strips,
                   Cells_Sum out, Cells_Sum onto, Status status, Closures closures) {
    GROUP_SCRATCH;
    local A a_tile[SIDE][SIDE];
    local B b_tile[SIDE][SIDE];
    local uchar a_has[SIDE][SIDE], b_has[SIDE][SIDE];
    uint y = LANE / SIDE, x = LANE % SIDE, inner = a.count / a.lines, count = 0;
    ulong across = ((ulong)width + SIDE - 1) / SIDE, down = ((ulong)a.lines + SIDE - 1) / SIDE;

    for (ulong tile = GROUP; tile < across * down; tile += GROUPS) {
        ulong row = tile / across * SIDE + y, column = tile % across * SIDE + x;
        Sum sum = {0}, term;
        bool found = false, is_cell = y < SIDE && row < a.lines && column < width;
        bool is_wanted = is_cell && allows(mask, row, column);
        for (ulong base = 0; base < inner; base += SIDE) {
            if (y < SIDE) {
                ulong k = row * inner + base + x, q = (base + y) * width + column;
                bool has_a = row < a.lines && base + x < inner &&
                             (A_FORM != BITMAP || a.present[k]);
                bool has_b = column < width && base + y < inner &&
                             (B_FORM != BITMAP || b.present[q]);
                a_has[y][x] = has_a;
                b_has[y][x] = has_b;
                a_tile[y][x] = read_A(a, has_a ? k : 0);
                b_tile[y][x] = read_B(b, has_b ? q : 0);
            }
            SYNC();
            for (uint i = 0; i < SIDE && is_wanted; i++) {
                bool has_term = multiply(a_has[y][i], a_tile[y][i], b_has[i][x], b_tile[i][x], row,
                                         base + i, column, &term);
                found = add(found, sum, has_term, term, &sum);
            }
            SYNC();
        }
        if (is_cell) count += store_sum(row * width + column, found, sum, out, onto, closures);
    }
    report_count(status, count, group_scratch);
}
#endif
