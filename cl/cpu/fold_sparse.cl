// Sums across the stored lines of a sparse matrix, with no transposition. Each part takes an
// equal share of the entries. If it has several workers, each owns a band of its sums.

#define BLOCK 256

// Where the sum has an identity, sums start at that, so adding tests no flag. One that has moved
// off the identity shows by itself that it is present, so most terms touch one array, not two.
#ifdef IDENTITY_BITS
#define STARTS_CLEARED 1
#define CLEARED FROM_BITS(Sum, IDENTITY_BITS)

INLINE bool shows_presence(Sum sum) {
    union { ulong word; Sum value; } bits = {0};
    bits.value = sum;
    return bits.word != IDENTITY_BITS;
}
#else
#define STARTS_CLEARED 0
#define CLEARED ((Sum){0})
#define shows_presence(sum) false
#endif

INLINE void add_entry(ulong k, uint major, global const uint *minors, global uchar *present,
                      global Sum *sums, TERM_PARAMS, CLOSURE_PARAMS) {
    uint minor = minors[k];
    Sum next, sum;
    term(k, major, &next, TERM_ARGS, CLOSURE_ARGS);
    add(STARTS_CLEARED || present[minor], sums[minor], true, next, &sum);
    sums[minor] = sum;
    if (!shows_presence(sum)) present[minor] = true;
}

KERNEL fold_sparse(OUTLINE_PARAMS, uint count, global const uint *minors, uint width, TERM_PARAMS,
                   PARTS_PARAMS, CLOSURE_PARAMS) {
    const uint part = GROUP % parts, band = GROUP / parts, bands = GROUPS / parts;
    const ulong low = equal_share(width, band, bands), high = equal_share(width, band + 1, bands);
    global uchar *present = PART_PRESENT(part);
    global Sum *sums = PART_SUMS(part);
    for (ulong minor = low; minor < high; minor++) present[minor] = false;
    for (ulong minor = low; STARTS_CLEARED && minor < high; minor++) sums[minor] = CLEARED;

    ulong k = equal_share(count, part, parts), end = equal_share(count, part + 1, parts);
#if READS_INDEX
    for (uint line = k < end ? line_of(offsets, 0, lines, k) : 0; k < end; line++) {
        uint major = line_ids ? line_ids[line] : line;
        for (ulong line_end = min(end, (ulong)offsets[line + 1]); k < line_end; k++)
            if (minors[k] - low < high - low)
                add_entry(k, major, minors, present, sums, TERM_ARGS, CLOSURE_ARGS);
    }
#else
    // One flat loop is spared a mispredicted branch at the end of each line.
    while (bands == 1 && k < end) {
        PREFETCH(minors + k + 256);
        PREFETCH_TERMS(k);
        for (ulong stop = min(k + 16, end); k < stop; k++)
            add_entry(k, 0, minors, present, sums, TERM_ARGS, CLOSURE_ARGS);
    }
    // A band's entries are listed first, which takes no branch.
    while (k < end) {
        uint own[BLOCK], owned = 0;
        for (ulong stop = min(k + BLOCK, end); k < stop; k++) {
            own[owned] = k;
            owned += minors[k] - low < high - low;
        }
        for (uint i = 0; i < owned; i++)
            add_entry(own[i], 0, minors, present, sums, TERM_ARGS, CLOSURE_ARGS);
    }
#endif
    for (ulong minor = low; STARTS_CLEARED && minor < high; minor++)
        present[minor] |= shows_presence(sums[minor]);
}
