// A·x for a prepared matrix and a dense vector, with a work-item for each band. The pieces of a
// slice are added up side by side, with no branch on a row's length, and then each to its row's sum.

#include "product/multiply"
#include "primitive/store"
#include "storage/slices"
extern Form X_FORM;
// Whether every entry has a term, and terms always have a sum.
extern bool ARE_TOTAL;

// A sum that starts at its identity is present if its row has entries, and needs no mark.
#if defined(IDENTITY_BITS) && ARE_TOTAL
#define MARKS 0
#define CLEARED FROM_BITS(Sum, IDENTITY_BITS)
#else
#define MARKS 1
#define CLEARED ((Sum){0})
#endif

// The sums may be the result's own cells, unless those are added to.
typedef struct {
    global const ushort *words;
    global const A *values;
    Slots_X x;
    global Sum *sums;
    global uchar *optional marks;
} Sliced;

// Adds the product of entry k to a piece's sum. Its column is `index` more than `left`.
INLINE bool add_entry(bool found, Sum *sum, ulong k, ulong row, ulong left, ulong index,
                      bool is_scattered, Sliced at, Closures closures) {
    // `volatile` keeps the compiler from gathering, which is slower than a load for each lane.
    struct { volatile global const X *values; } apart = {at.x.values + left};
    X x = is_scattered ? read_X(apart, index) : read_X(at.x, left + index);
    Sum term = {0};
    bool has_x = X_FORM == FULL || at.x.present[left + index];
    bool has_term = multiply(true, read_A(at, k), has_x, x, row, left + index, 0, &term);
    return add(found, *sum, ARE_TOTAL || has_term, term, sum);
}

INLINE void add_piece(ulong row, bool is_first, bool found, Sum piece, Sliced at, Closures closures) {
    Sum sum = at.sums[row];
    found = add(!is_first && (!MARKS || at.marks[row]), sum, ARE_TOTAL || found, piece, &sum);
    at.sums[row] = sum;
    if (MARKS) at.marks[row] = found;
}

// Scattered loads stall the processor's own prefetching, so entries are fetched this far ahead.
#define AHEAD 512
#define FOR_EACH_LANE _Pragma("unroll") for (ulong lane = 0; lane < LANES; lane++)

// The slice begins at `words` and at value k. Its tile's corner is (top, left).
INLINE void add_slice(bool is_diagonal, ulong length, global const ushort *words, ulong k, ulong top,
                      ulong left, Sliced at, Closures closures) {
    Sum sums[LANES] = {0};
    uchar found[LANES] = {0};
#define ROW (top + (is_diagonal ? words[0] + lane : words[lane]))
#define ADD_STEP(step, begun)                                                                     \
    if (is_diagonal) left = words[2 + 2 * step] | (ulong)words[3 + 2 * step] << INDEX_BITS;       \
    PREFETCH(words + step * LANES + AHEAD);                                                       \
    if (A_IS_READ) PREFETCH(at.values + k + step * LANES + AHEAD);                                \
    FOR_EACH_LANE found[lane] =                                                                   \
        add_entry(ARE_TOTAL ? begun : found[lane], sums + lane, k + step * LANES + lane, ROW, left, \
                  is_diagonal ? lane : words[(1 + step) * LANES + lane], !is_diagonal, at, closures)
    ADD_STEP(0, false);
    for (ulong step = 1; step < length; step++) {
        ADD_STEP(step, true);
    }
    FOR_EACH_LANE add_piece(ROW, is_diagonal, found[lane], sums[lane], at, closures);
}

// The last slice of a run, piece after piece.
INLINE void add_rest(ulong lanes, ulong length, global const ushort *words, ulong k, ulong top,
                     ulong left, Sliced at, Closures closures) {
    for (ulong lane = 0; lane < lanes; lane++) {
        Sum sum = {0};
        bool found = false;
        for (ulong i = lane; i < lanes * length; i += lanes)
            found = add_entry(found, &sum, k + i, top + words[lane], left, words[lanes + i], true, at, closures);
        add_piece(top + words[lane], false, found, sum, at, closures);
    }
}

KERNEL sum_slices(Outline rows, Tiles restrict tiles, Sliced restrict at, Cells_Sum out,
                  Cells_Sum onto, Status status, Closures closures) {
    const Band band = tiles.bands[GROUP];
    for (ulong row = band.top; row < band.bottom; row++) at.sums[row] = CLEARED;
    for (ulong row = band.top; MARKS && row < band.bottom; row++) at.marks[row] = false;

    ulong word = band.first_word, k = rows.offsets[band.top];
    for (uint slice = 0; slice < band.diagonal_slices; slice++) {
        uint length = at.words[word + 1];
        add_slice(true, length, at.words + word, k, band.top, 0, at, closures);
        word += 2 + 2 * length;
        k += LANES * length;
    }
    global const uint *runs = tiles.runs + GROUP * RUN_COUNT(tiles);
    for (ulong run = 0; run < RUN_COUNT(tiles); run++) {
        ulong left = run / LONGEST_PIECE << tiles.panel_bits, length = LENGTH_IN(run);
        uint pieces = runs[run];
        for (; pieces >= LANES; pieces -= LANES, word += LANES * (1 + length), k += LANES * length)
            add_slice(false, length, at.words + word, k, band.top, left, at, closures);
        add_rest(pieces, length, at.words + word, k, band.top, left, at, closures);
        word += pieces * (1 + length);
        k += pieces * length;
    }

    uint count = 0;
#define FOUND(row) (MARKS ? at.marks[row] : rows.offsets[row + 1] > rows.offsets[row])
#ifdef combine
    for (ulong row = band.top; row < band.bottom; row++)
        count += store_sum(row, FOUND(row), at.sums[row], out, onto, closures);
#else
    if (out.present)
        for (ulong row = band.top; row < band.bottom; row++) count += out.present[row] = FOUND(row);
#endif
    report_count(status, count, 0);
}
