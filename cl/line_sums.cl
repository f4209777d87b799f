// What both schedules of reduce_lines.cl share.
//
// An earlier file defines TERM_PARAMS, TERM_ARGS and
//     bool term(ulong k, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS)
// for entry k, which is at `position` in its line. Terms are always added in their order, so
// `add` need not be commutative. Terms that depend on their line define this instead of `term`.
#ifndef TERM_IN_LINE
#define TERM_IN_LINE(line, k, position, out) term(k, position, out, TERM_ARGS, CLOSURE_ARGS)
#endif

#if !SETTLES
#define settled(sum) false
#endif

// With `starts`, the lines are a selection, and line i really begins at entry starts[i].
#define SEGMENT_PARAMS uint lines, global const uint *offsets, global const uint *starts
#define SUMS_PARAMS global uchar *present, global Sum *sums
#define SUMS_ARGS present, sums

// A work-group's part of a line that it may share: it leaves one for its first and its last.
typedef struct {
    Sum sum;
    uint line;
    uint found;
} Piece;

INLINE void store_sum(ulong line, bool found, Sum sum, SUMS_PARAMS) {
    if (present) present[line] = found;
    if (Sum_STORED) sums[line] = sum;
}

INLINE void store_piece(global Piece *piece, uint line, bool found, Sum sum) {
    piece->sum = sum;
    piece->line = line;
    piece->found = found;
}

// A long line has thousands of pieces, so a work-group first joins them block by block.
#define PIECE_BLOCK (GROUP_SIZE == 1 ? 1 : GROUP_SIZE < 256 ? 4 : 32)

// Adds up the pieces of each line. There are at most two for each work-group.
KERNEL join_pieces(uint lines, global Piece *pieces, uint piece_count, SUMS_PARAMS,
                   global uint *status, CLOSURE_PARAMS) {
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
        if (line == lines || (first > 0 && pieces[first - 1].line == line)) continue;
        Sum sum = {0};
        bool found = false;
        for (uint i = first; i < piece_count && pieces[i].line == line;
             i += i % PIECE_BLOCK ? 1 : PIECE_BLOCK)
            found = add(found, sum, pieces[i].found, pieces[i].sum, &sum);
        store_sum(line, found, sum, SUMS_ARGS);
        count += found;
    }
    report_count(status, count, group_scratch);
}
