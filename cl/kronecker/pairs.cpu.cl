// One term of a Kronecker product. Each share finds its first pair, and from there on takes one
// block after another: the entries of a left line, by those of a right line.

// A block's pairs with ranks in [rank, end). Returns how many gave an entry.
INLINE uint write_pairs(const Block *block, uint rank, uint end, Term term, Output out,
                        Closures closures) {
    uint count = 0, nth = 0, skipped = rank - block->first_rank;
    if (skipped > 0) {
        nth = skipped / block->right_length;
        skipped %= block->right_length;
    }
    for (; rank < end; nth++, skipped = 0) {
        uint a = block->left_begin + nth, base = term.left.indices[a] * term.right_width;
        uint length = min(block->right_length - skipped, end - rank);
        ulong to = place_of_pair(block, rank, nth, term.left.indices[a]);
        bool has_left = IS_PRESENT(left, a);
        Left left = read_Left(term.left, a);
        for (ulong b = block->right_begin + skipped, last = b + length; b < last; b++, to++) {
            Out value;
            bool found = f(has_left, left, IS_PRESENT(right, b), read_Right(term.right, b), &value);
            write_pair(out, to, block->major, base + term.right.indices[b], found, value);
            count += found;
        }
        rank += length;
    }
    return count;
}

// A loop over a few entries costs more than its work. So a short right line is padded to NARROW
// with later entries, which each left entry meets anyway. That many pairs are written at once,
// the excess into places that later pairs overwrite.
#define NARROW 8
#define PADS (!MEETS_ABSENT && !DROPS && sizeof(Out) <= 8)

INLINE void write_padded_block(const Block *block, Term term, Output out, Closures closures) {
    uint indices[NARROW];
    Right values[NARROW];
    ulong first = block->right_begin;
    if (first + NARROW <= term.right.count) {
        for (uint i = 0; i < NARROW; i++) indices[i] = term.right.indices[first + i];
        for (uint i = 0; i < NARROW; i++) values[i] = read_Right(term.right, first + i);
    } else {
        uint last = term.right.count - 1;
        for (uint i = 0; i < NARROW; i++) {
            uint b = min((uint)first + i, last);
            indices[i] = term.right.indices[b];
            values[i] = read_Right(term.right, b);
        }
    }
    ulong to = block->first_rank;
    for (uint nth = 0; nth < block->left_length; nth++, to += block->right_length) {
        uint a = block->left_begin + nth, base = term.left.indices[a] * term.right_width;
        Left left = read_Left(term.left, a);
        Out results[NARROW];
        for (uint i = 0; i < NARROW; i++) f(true, left, true, values[i], results + i);
        for (uint i = 0; i < NARROW; i++) out.cells.values[to + i] = results[i];
        for (uint i = 0; i < NARROW && HAS_INDICES; i++) out.indices[to + i] = base + indices[i];
        for (uint i = 0; i < NARROW && HAS_MAJORS; i++) out.majors[to + i] = block->major;
    }
}

KERNEL kronecker(Term term, Output restrict out, Status status, Closures closures) {
    uint pairs = term.left.count * term.right.count, count = 0;
    uint rank = share_begin(pairs, GROUP), end = share_begin(pairs, GROUP + 1);
    if (rank == end) return;
    uint2 lines = lines_of_pair(rank, 0, term);
    while (true) {
        Block block;
        enter_block(&block, lines.x, lines.y, term);
        uint stop = min(end, block.first_rank + block.left_length * block.right_length);
        if (PADS && block.right_length <= NARROW && rank == block.first_rank &&
            end - stop >= NARROW) {
            write_padded_block(&block, term, out, closures);
            count += stop - rank;
        } else {
            count += write_pairs(&block, rank, stop, term, out, closures);
        }
        if ((rank = stop) == end) break;

        // On to the next two lines that have entries.
        uint next = block.right_begin + block.right_length;
        lines.y++;
        if (next == term.right.count) {
            uint left_end = block.left_begin + block.left_length;
            lines.x = line_of(term.left.offsets, lines.x + 1, term.left.lines, left_end);
            lines.y = next = 0;
        }
        lines.y = line_of(term.right.offsets, lines.y, term.right.lines, next);
    }
    report_count(status, count, 0);
}
