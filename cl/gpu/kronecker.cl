// One term of a Kronecker product, a pair for each work-item. Neighbours write neighbouring
// places, and search the same few offsets.

KERNEL kronecker(TERM_PARAMS, global uint *out_majors, global uint *out_indices,
                 global uchar *out_present, global Out *out_values, global uint *status,
                 CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint2 lines = 0;
    Block block = {0};
    uint count = 0;
    FOR_EACH(rank, left_count * right_count) {
        if (rank - block.first_rank >= block.left_length * block.right_length) {
            lines = lines_of_pair(rank, lines.x, TERM_ARGS);
            enter_block(&block, lines.x, lines.y, TERM_ARGS);
        }
        uint within = rank - block.first_rank, nth = within / block.right_length;
        uint a = block.left_begin + nth, b = block.right_begin + within - nth * block.right_length;
        uint to = place_of_pair(&block, rank, nth, left_indices[a]);
        Out out;
        bool found = f(IS_PRESENT(left, a), read_Left(left_values, a), IS_PRESENT(right, b),
                       read_Right(right_values, b), &out);
        WRITE_PAIR(to, block.major, left_indices[a] * right_width + right_indices[b], found, out);
        count += found;
    }
    report_count(status, count, group_scratch);
}
