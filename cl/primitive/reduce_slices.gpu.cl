// The sum of each line's terms, from entries that lie in even slices. A work-item reads its own piece,
// side by side with its neighbours, so no term passes through local memory and nothing is searched.

#include "primitive/reduce_lines"
#include "primitive/even_slices"

// The line of a piece's entry s, among those that have entries.
#define LINE_AT(s) (cut.line + popcount(cut.ends & ~(UINT_MAX << (s))))
// Its index. The one after the last is the number of all lines.
#define INDEX_OF_LINE(line) ((line) == slices.lines ? out.len : ID_OF(slices, line))

// Past the last entry, its term is computed again, so that no load waits behind a branch.
#define FETCH(i)                                                                              \
    Sum term##i = zero;                                                                       \
    uint step##i = min(s + i, steps - 1);                                                     \
    bool has##i = term(terms, ID_OF(slices, LINE_AT(step##i)), place_of(slices, piece, step##i), 0, \
                       &term##i, closures)

#define TAKE(i)                                                                   \
    found = add(found, sum, has##i && s + i < steps, term##i, &sum);              \
    if (cut.ends >> (s + i) & 1) END_LINE(ID_OF(slices, line), line++ == cut.line)

KERNEL reduce_slices(Outline all, EvenSlices slices, Terms terms, Cells_Sum out, Cells_Sum onto,
                     global Piece *optional pieces, Status status, Closures closures) {
    GROUP_SCRATCH;
    TAILS;
    const Sum zero = {0};
    const uint piece_count = (slices.count - 1) / slices.piece_entries + 1;
    const uint first = slices.cuts[share_begin(piece_count, GROUP)].line;
    const uint last = slices.cuts[share_begin(piece_count, GROUP + 1)].line;
    const uint first_line = INDEX_OF_LINE(first);
    uint count = 0;
    Sum carry = zero;
    bool has_carry = false;

    FOR_EACH(line, slices.ids ? all.lines : 0)
        if (all.offsets[line] == all.offsets[line + 1]) count += STORE(line, false, zero);

    FOR_EACH_TOGETHER(piece, piece_count) {
        const Cut cut = slices.cuts[IN_SHARE(piece) ? piece : piece_count];
        uint line = cut.line, steps = 0;
        if (IN_SHARE(piece)) steps = min(slices.count - piece * slices.piece_entries, (ulong)slices.piece_entries);
        BEGIN_SUMS;
        for (uint s = 0; s < steps; s += 4) {
            FETCH(0); FETCH(1); FETCH(2); FETCH(3);
            TAKE(0) TAKE(1) TAKE(2) TAKE(3)
        }
        SYNC(); // The tails of the round before have been read.
        JOIN_TAILS(cut.ends != 0, ID_OF(slices, cut.line));
    }
    LEAVE_PIECES(INDEX_OF_LINE(last));
    report_count(status, count, group_scratch);
}
