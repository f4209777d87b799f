// From CSR to slices, with a work-item for each band: one pass counts the pieces, and one places them.

#include "storage/slices"
extern Values Value;

// Bands have equal shares of the entries, with each row weighing as much as `row_weight` of them.
INLINE uint band_top(uint band, uint row_weight, Lines_Value a) {
    if (band == GROUPS) return a.lines;
    ulong weight = (a.count + (ulong)row_weight * a.lines) / GROUPS * band;
    uint begin = 0, end = a.lines;
    while (begin < end) {
        uint middle = begin + (end - begin) / 2;
        bool is_before = a.offsets[middle] + (ulong)row_weight * middle < weight;
        begin = is_before ? middle + 1 : begin;
        end = is_before ? end : middle;
    }
    return begin - begin % LANES;
}

// The length of the rows from `row` on if they form a diagonal slice, else 0.
INLINE uint diagonal_length(uint row, Lines_Value a) {
    if (a.lines - row < LANES) return 0;
    ulong first = a.offsets[row], length = a.offsets[row + 1] - first;
    if (a.offsets[row + LANES] != first + LANES * length || length > USHRT_MAX) return 0;
    for (uint lane = 1; lane < LANES; lane++) {
        bool differs = a.offsets[row + lane] != first + lane * length;
        for (ulong k = first; k < first + length; k++)
            differs |= a.indices[k + lane * length] != (ulong)a.indices[k] + lane;
        if (differs) return 0;
    }
    return length;
}

// The run of the piece that begins at entry k, in a row that stops at `end`.
INLINE uint run_at(ulong k, ulong end, Lines_Value a, Tiles tiles) {
    uint panel = a.indices[k] >> tiles.panel_bits, length = 0;
    if (k + LONGEST_PIECE <= a.count) {
        // A piece's length cannot be predicted, so it is counted with no branch.
        uint most = min(end - k, (ulong)LONGEST_PIECE);
        for (uint i = 0; i < LONGEST_PIECE; i++)
            length += (i < most) & (a.indices[k + i] >> tiles.panel_bits == panel);
    } else {
        for (ulong i = k; i < end; i++) length += a.indices[i] >> tiles.panel_bits == panel;
    }
    return panel * LONGEST_PIECE + LONGEST_PIECE - length;
}

// Visits the pieces of the LANES rows from `first` on.
#define FOR_EACH_PIECE(row, k, run, first)                                          \
    for (ulong row = first; row < min(first + LANES, (ulong)a.lines); row++)        \
        for (ulong k = a.offsets[row], end = a.offsets[row + 1], run;               \
             k < end && (run = run_at(k, end, a, tiles), true); k += LENGTH_IN(run))

// The status counts the words.
KERNEL count_pieces(Lines_Value restrict a, uint row_weight, Tiles restrict tiles, Status status) {
    Band band = {band_top(GROUP, row_weight, a), band_top(GROUP + 1, row_weight, a)};
    global uint *runs = tiles.runs + GROUP * RUN_COUNT(tiles);
    for (ulong run = 0; run < RUN_COUNT(tiles); run++) runs[run] = 0;
    for (ulong first = band.top; first < band.bottom; first += LANES) {
        uint length = diagonal_length(first, a);
        band.diagonal_slices += length > 0;
        if (length > 0) band.word_count += 2 + 2 * length;
        else FOR_EACH_PIECE(row, k, run, first) runs[run]++;
    }
    for (ulong run = 0; run < RUN_COUNT(tiles); run++)
        band.word_count += runs[run] * (1 + LENGTH_IN(run));
    tiles.bands[GROUP] = band;
    report_count(status, band.word_count, 0);
}

#define AT_ONCE 6

// Where a run's slice begins, how many of its pieces are placed, and how many the run has from there on.
typedef struct {
    uint word, value, lane, left;
} Cursor;

KERNEL place_pieces(Lines_Value restrict a, Tiles restrict tiles, global Cursor *restrict all_cursors,
                    global ushort *restrict words, global Value *restrict values) {
    global Band *band = tiles.bands + GROUP;
    uint word = 0, top = band->top, bottom = band->bottom, value = a.offsets[top];
    for (uint earlier = 0; earlier < GROUP; earlier++) word += tiles.bands[earlier].word_count;
    band->first_word = word;

    global Cursor *cursors = all_cursors + GROUP * RUN_COUNT(tiles);
    Cursor behind = {word + band->word_count, a.offsets[bottom]};
    for (ulong run = RUN_COUNT(tiles); run-- > 0; cursors[run] = behind) {
        behind.left = tiles.runs[GROUP * RUN_COUNT(tiles) + run];
        behind.word -= behind.left * (1 + LENGTH_IN(run));
        behind.value -= behind.left * LENGTH_IN(run);
    }

    for (ulong first = top; first < bottom; first += LANES) {
        ulong length = diagonal_length(first, a), begin = a.offsets[first];
        if (length > 0) {
            words[word++] = first - top;
            words[word++] = length;
            for (ulong k = begin; k < begin + length; k++, value += LANES) {
                words[word++] = a.indices[k];
                words[word++] = a.indices[k] >> INDEX_BITS;
                for (uint lane = 0; Value_STORED && lane < LANES; lane++)
                    values[value + lane] = a.values[k + lane * length];
            }
            continue;
        }
        FOR_EACH_PIECE(row, k, run, first) {
            Cursor at = cursors[run];
            ulong lanes = min(at.left, (uint)LANES), steps = LENGTH_IN(run);
            global ushort *own = words + at.word + at.lane;
            *own = row - top;
            // The length cannot be predicted, so a short piece repeats its last entry.
            SCALAR_LOOP for (ulong begun = 0; begun < steps; begun += AT_ONCE) {
#pragma unroll
                for (ulong i = 0; i < AT_ONCE; i++) {
                    ulong step = min(begun + i, steps - 1), to = step * lanes;
                    own[lanes + to] = a.indices[k + step] & ((1 << tiles.panel_bits) - 1);
                    if (Value_STORED) values[at.value + at.lane + to] = a.values[k + step];
                }
            }
            uint done = ++at.lane & LANES;
            cursors[run] = (Cursor){at.word + done * (1 + steps), at.value + done * steps,
                                    at.lane - done, at.left - done};
        }
    }
}
