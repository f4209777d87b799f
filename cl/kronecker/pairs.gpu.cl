// One term of a Kronecker product, a pair for each work-item. Neighbours write neighbouring
// places, and search the same few offsets.

KERNEL kronecker(Term term, Output out, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint2 lines = 0;
    Block block = {0};
    uint count = 0;
    FOR_EACH(rank, term.left.count * term.right.count) {
        if (rank - block.first_rank >= block.left_length * block.right_length) {
            lines = lines_of_pair(rank, lines.x, term);
            enter_block(&block, lines.x, lines.y, term);
        }
        uint within = rank - block.first_rank, nth = within / block.right_length;
        uint a = block.left_begin + nth, b = block.right_begin + within - nth * block.right_length;
        uint to = place_of_pair(&block, rank, nth, term.left.indices[a]);
        Out value;
        bool found = f(IS_PRESENT(left, a), read_Left(term.left, a), IS_PRESENT(right, b),
                       read_Right(term.right, b), &value);
        uint index = term.left.indices[a] * term.right_width + term.right.indices[b];
        write_pair(out, to, block.major, index, found, value);
        count += found;
    }
    report_count(status, count, group_scratch);
}
