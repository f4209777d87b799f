// One term of a Kronecker product. Each share finds its first pair, and from there each left
// entry maps a right line into consecutive places. Any output but the values may be null.

KERNEL kronecker(TERM_PARAMS, global uint *restrict out_majors, global uint *restrict out_indices,
                 global uchar *restrict out_present, global Out *restrict out_values,
                 global uint *status, CLOSURE_PARAMS) {
    uint pairs = left_count * right_count, count = 0;
    uint rank = share_begin(pairs, GROUP), end = share_begin(pairs, GROUP + 1);
    if (rank == end) return;
    uint2 lines = lines_of_pair(rank, 0, TERM_ARGS);
    Block block;
    enter_block(&block, lines.x, lines.y, TERM_ARGS);
    uint nth = (rank - block.first_rank) / block.right_length;
    uint skipped = (rank - block.first_rank) % block.right_length;
    while (true) {
        for (; nth < block.left_length && rank < end; nth++, skipped = 0) {
            ulong a = block.left_begin + nth, first = block.right_begin + skipped;
            ulong to = place_of_pair(&block, rank, nth, left_indices[a]);
            uint length = min(block.right_length - skipped, end - rank);
            uint base = left_indices[a] * right_width;
            bool has_left = !left_present || left_present[a];
            Left left = read_Left(left_values, a);
            for (ulong b = first; b < first + length; b++, to++) {
                Out out;
                bool has_right = !right_present || right_present[b];
                bool found = f(has_left, left, has_right, read_Right(right_values, b), &out);
                if (out_majors) out_majors[to] = block.major;
                if (out_indices) out_indices[to] = base + right_indices[b];
                if (out_present) out_present[to] = found;
                out_values[to] = out;
                count += found;
            }
            rank += length;
        }
        if (rank == end) break;
        // On to the next two lines that have entries.
        uint next = block.right_begin + block.right_length;
        if (next == right_count) {
            lines.x = line_of(left_offsets, lines.x, left_lines, block.left_begin + nth);
            lines.y = next = 0;
        }
        lines.y = line_of(right_offsets, lines.y, right_lines, next);
        enter_block(&block, lines.x, lines.y, TERM_ARGS);
        nth = 0;
    }
    report_count(status, count, 0);
}
