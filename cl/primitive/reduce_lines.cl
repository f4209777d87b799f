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

// Adds up the pieces of each line. There are at most two for each work-group.
KERNEL join_pieces(global Piece *pieces, uint piece_count, Cells_Sum out, Cells_Sum onto,
                   Status status, Closures closures) {
    GROUP_SCRATCH;
#if PIECE_BLOCK > 1
    for (uint first = LANE * PIECE_BLOCK; first < piece_count; first += GROUP_SIZE * PIECE_BLOCK) {
        uint line = pieces[first].line, end = min(first + PIECE_BLOCK, piece_count);
        Sum sum = pieces[first].sum;
        bool found = pieces[first].found;
        for (uint i = first + 1; i < end && pieces[i].line == line; i++)
            found = add(found, sum, pieces[i].found, pieces[i].sum, &sum);
        store_piece(pieces + first, line, found, sum);
    }
    SYNC_GLOBAL();
#endif
    uint count = 0;
    FOR_EACH(first, piece_count) {
        uint line = pieces[first].line;
        if (line == out.len || (first > 0 && pieces[first - 1].line == line)) continue;
        Sum sum = {0};
        bool found = false;
        for (uint i = first; i < piece_count && pieces[i].line == line;
             i += i % PIECE_BLOCK ? 1 : PIECE_BLOCK)
            found = add(found, sum, pieces[i].found, pieces[i].sum, &sum);
        count += STORE(line, found, sum);
    }
    report_count(status, count, group_scratch);
}
