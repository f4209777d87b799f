// Sums across the stored lines of a sparse matrix, with no transposition. Each worker takes an
// equal share of the entries, and adds them into a part of its own.

INLINE void add_entry(ulong k, uint major, global const uint *minors, global uchar *present,
                      global Sum *sums, TERM_PARAMS, CLOSURE_PARAMS) {
    uint minor = minors[k];
    Sum next, sum;
    term(k, major, &next, TERM_ARGS, CLOSURE_ARGS);
    add(present[minor], sums[minor], true, next, &sum);
    sums[minor] = sum;
    present[minor] = true;
}

KERNEL fold_sparse(OUTLINE_PARAMS, uint count, global const uint *minors, uint width, TERM_PARAMS,
                   PARTS_PARAMS, CLOSURE_PARAMS) {
    global uchar *present = PART_PRESENT(GROUP);
    global Sum *sums = PART_SUMS(GROUP);
    for (ulong minor = 0; minor < width; minor++) present[minor] = false;

    ulong k = share_begin(count, GROUP), end = share_begin(count, GROUP + 1);
#if READS_INDEX
    for (uint line = k < end ? line_of(offsets, 0, lines, k) : 0; k < end; line++) {
        uint major = line_ids ? line_ids[line] : line;
        for (ulong line_end = min(end, (ulong)offsets[line + 1]); k < line_end; k++)
            add_entry(k, major, minors, present, sums, TERM_ARGS, CLOSURE_ARGS);
    }
#else
    // One flat loop is spared a mispredicted branch at the end of each line.
    for (; k < end; k++) add_entry(k, 0, minors, present, sums, TERM_ARGS, CLOSURE_ARGS);
#endif
}
