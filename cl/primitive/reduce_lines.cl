// The sum of each line's terms. They are always added in their order, so `add` need not commute.

#include "primitive/terms"
#include "primitive/store"
// Whether no later term can change a sum.
extern optional Closure settled;

// With `starts`, the lines are a selection, and line i really begins at entry starts[i].
typedef struct {
    uint lines;
    global const uint *optional offsets;
    global const uint *optional starts;
} Segments;

#define STORE(line, found, sum) store_sum(line, found, sum, out, onto, closures)

// A work-group's part of a line that it may share: it leaves one for its first and its last.
typedef struct {
    Sum sum;
    uint line;
    uint found;
} Piece;

INLINE void store_piece(global Piece *piece, uint line, bool found, Sum sum) {
    piece->sum = sum;
    piece->line = line;
    piece->found = found;
}

// A long line has thousands of pieces, so a work-group first joins them block by block.
#define PIECE_BLOCK (GROUP_SIZE == 1 ? 1 : GROUP_SIZE < 256 ? 4 : 32)

// The first piece from `begin` on that begins a line, else `end`.
INLINE uint next_beginning(global const Piece *pieces, uint begin, uint end) {
    if (begin == 0) return 0;
    const uint line = pieces[begin - 1].line;
    while (begin < end) {
        uint middle = (begin + end) / 2;
        bool goes_on = pieces[middle].line == line;
        begin = goes_on ? middle + 1 : begin;
        end = goes_on ? end : middle;
    }
    return begin;
}

// Adds up the pieces of each line. A work-group takes the lines that begin in its share.
KERNEL join_pieces(global Piece *pieces, uint piece_count, Cells_Sum out, Cells_Sum onto,
                   Status status, Closures closures) {
    GROUP_SCRATCH;
    const uint begin = next_beginning(pieces, share_begin(piece_count, GROUP), piece_count);
    const uint end = next_beginning(pieces, share_begin(piece_count, GROUP + 1), piece_count);
#if PIECE_BLOCK > 1
    for (uint first = ((begin + PIECE_BLOCK - 1) / PIECE_BLOCK + LANE) * PIECE_BLOCK; first < end;
         first += GROUP_SIZE * PIECE_BLOCK) {
        uint line = pieces[first].line, stop = min(first + PIECE_BLOCK, end);
        Sum sum = pieces[first].sum;
        bool found = pieces[first].found;
        for (uint i = first + 1; i < stop && pieces[i].line == line; i++)
            found = add(found, sum, pieces[i].found, pieces[i].sum, &sum);
        pieces[first].sum = sum;
        pieces[first].found = found;
    }
    SYNC_GLOBAL();
#endif
    uint count = 0;
    for (uint first = begin + LANE; first < end; first += GROUP_SIZE) {
        uint line = pieces[first].line;
        if (line == out.len || (first > begin && pieces[first - 1].line == line)) continue;
        Sum sum = {0};
        bool found = false;
        for (uint i = first; i < end && pieces[i].line == line; i += i % PIECE_BLOCK ? 1 : PIECE_BLOCK)
            found = add(found, sum, pieces[i].found, pieces[i].sum, &sum);
        count += STORE(line, found, sum);
    }
    report_count(status, count, group_scratch);
}
