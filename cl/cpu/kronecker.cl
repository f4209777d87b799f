// One term of a Kronecker product. Each share finds its first pair, and from there on takes one
// block after another: the entries of a left line, by those of a right line.

#define OUT_PARAMS                                                                  \
    global uint *out_majors, global uint *out_indices, global uchar *out_present, \
        global Out *out_values
#define OUT_ARGS out_majors, out_indices, out_present, out_values

// A block's pairs with ranks in [rank, end). Returns how many gave an entry.
INLINE uint write_pairs(const Block *block, uint rank, uint end, TERM_PARAMS, OUT_PARAMS,
                        CLOSURE_PARAMS) {
    uint count = 0, nth = 0, skipped = rank - block->first_rank;
    if (skipped > 0) {
        nth = skipped / block->right_length;
        skipped %= block->right_length;
    }
    for (; rank < end; nth++, skipped = 0) {
        uint a = block->left_begin + nth, base = left_indices[a] * right_width;
        uint length = min(block->right_length - skipped, end - rank);
        ulong to = place_of_pair(block, rank, nth, left_indices[a]);
        bool has_left = IS_PRESENT(left, a);
        Left left = read_Left(left_values, a);
        for (ulong b = block->right_begin + skipped, last = b + length; b < last; b++, to++) {
            Out out;
            bool found = f(has_left, left, IS_PRESENT(right, b), read_Right(right_values, b), &out);
            WRITE_PAIR(to, block->major, base + right_indices[b], found, out);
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

INLINE void write_padded_block(const Block *block, TERM_PARAMS, OUT_PARAMS, CLOSURE_PARAMS) {
    uint indices[NARROW];
    Right values[NARROW];
    ulong first = block->right_begin;
    if (first + NARROW <= right_count) {
        for (uint i = 0; i < NARROW; i++) indices[i] = right_indices[first + i];
        for (uint i = 0; i < NARROW; i++) values[i] = read_Right(right_values, first + i);
    } else {
        uint last = right_count - 1;
        for (uint i = 0; i < NARROW; i++) {
            uint b = min((uint)first + i, last);
            indices[i] = right_indices[b];
            values[i] = read_Right(right_values, b);
        }
    }
    ulong to = block->first_rank;
    for (uint nth = 0; nth < block->left_length; nth++, to += block->right_length) {
        uint a = block->left_begin + nth, base = left_indices[a] * right_width;
        Left left = read_Left(left_values, a);
        Out out[NARROW];
        for (uint i = 0; i < NARROW; i++) f(true, left, true, values[i], out + i);
        for (uint i = 0; i < NARROW; i++) out_values[to + i] = out[i];
        for (uint i = 0; i < NARROW && HAS_INDICES; i++) out_indices[to + i] = base + indices[i];
        for (uint i = 0; i < NARROW && HAS_MAJORS; i++) out_majors[to + i] = block->major;
    }
}

KERNEL kronecker(TERM_PARAMS, global uint *restrict out_majors, global uint *restrict out_indices,
                 global uchar *restrict out_present, global Out *restrict out_values,
                 global uint *status, CLOSURE_PARAMS) {
    uint pairs = left_count * right_count, count = 0;
    uint rank = share_begin(pairs, GROUP), end = share_begin(pairs, GROUP + 1);
    if (rank == end) return;
    uint2 lines = lines_of_pair(rank, 0, TERM_ARGS);
    while (true) {
        Block block;
        enter_block(&block, lines.x, lines.y, TERM_ARGS);
        uint stop = min(end, block.first_rank + block.left_length * block.right_length);
        if (PADS && block.right_length <= NARROW && rank == block.first_rank &&
            end - stop >= NARROW) {
            write_padded_block(&block, TERM_ARGS, OUT_ARGS, CLOSURE_ARGS);
            count += stop - rank;
        } else {
            count += write_pairs(&block, rank, stop, TERM_ARGS, OUT_ARGS, CLOSURE_ARGS);
        }
        if ((rank = stop) == end) break;

        // On to the next two lines that have entries.
        uint next = block.right_begin + block.right_length;
        lines.y++;
        if (next == right_count) {
            uint left_end = block.left_begin + block.left_length;
            lines.x = line_of(left_offsets, lines.x + 1, left_lines, left_end);
            lines.y = next = 0;
        }
        lines.y = line_of(right_offsets, lines.y, right_lines, next);
    }
    report_count(status, count, 0);
}
