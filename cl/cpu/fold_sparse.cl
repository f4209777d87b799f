// Sums across the stored lines of a sparse matrix, with no transposition. Each part takes an
// equal share of the entries. If it has several workers, each owns a band of its sums.

#define BLOCK 256
// Where sums lie too far apart for the nearer caches, each is fetched this many entries ahead.
#define NEAR_BYTES (512 << 10)
#define AHEAD 32

// Where the sum has an identity, sums start at that, so adding tests no flag. One that has moved
// off the identity shows by itself that it is present, so most terms touch one array, not two.
#if defined(IDENTITY_BITS)
#define CLEARED FROM_BITS(Sum, IDENTITY_BITS)
#elif defined(empty_sum)
#define CLEARED empty_sum()
#endif

#ifdef CLEARED
#define STARTS_CLEARED 1
#define shows_presence(sum) (first_word(sum) != first_word(CLEARED))

INLINE ulong first_word(Sum sum) {
    union { ulong word; Sum value; } bits = {0};
    bits.value = sum;
    return bits.word;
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

// Widens the range of sums that are cleared, which may be empty, to take in [begin, end).
INLINE uint2 clear(uint2 cleared, uint begin, uint end, global Sum *sums, CLOSURE_PARAMS) {
    if (cleared.x == cleared.y) cleared = (uint2)(begin, begin);
    for (ulong minor = begin; STARTS_CLEARED && minor < cleared.x; minor++) sums[minor] = CLEARED;
    for (ulong minor = cleared.y; STARTS_CLEARED && minor < end; minor++) sums[minor] = CLEARED;
    return (uint2)(min(begin, cleared.x), max(end, cleared.y));
}

KERNEL fold_sparse(OUTLINE_PARAMS, uint count, global const uint *minors, uint width, TERM_PARAMS,
                   PARTS_PARAMS, CLOSURE_PARAMS) {
    const uint part = GROUP % parts, band = GROUP / parts, bands = GROUPS / parts;
    const ulong low = equal_share(width, band, bands), high = equal_share(width, band + 1, bands);
    global uchar *present = PART_PRESENT(part);
    global Sum *sums = PART_SUMS(part);
    for (ulong minor = low; minor < high; minor++) present[minor] = false;
    // In a banded matrix a part touches few of its sums, so a lone worker clears them as it goes.
    uint2 cleared = 0;
    if (READS_INDEX || bands > 1) cleared = clear(cleared, low, high, sums, CLOSURE_ARGS);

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
        const ulong block_end = min(k + BLOCK, end);
        uint least = NOWHERE, greatest = 0;
        for (ulong i = k; i < block_end; i++) {
            least = minors[i] < least ? minors[i] : least;
            greatest = minors[i] > greatest ? minors[i] : greatest;
        }
        cleared = clear(cleared, least, greatest + 1, sums, CLOSURE_ARGS);
        const bool fetches =
            greatest - least > NEAR_BYTES / sizeof(Sum) && block_end + AHEAD <= count;
        while (k < block_end) {
            PREFETCH(minors + k + 2 * BLOCK);
            PREFETCH_TERMS(k + BLOCK);
            for (ulong stop = min(k + 16, block_end); k < stop; k++) {
                if (fetches) PREFETCH(sums + minors[k + AHEAD]);
                add_entry(k, 0, minors, present, sums, TERM_ARGS, CLOSURE_ARGS);
            }
        }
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
    for (ulong minor = cleared.x; STARTS_CLEARED && minor < cleared.y; minor++)
        present[minor] |= shows_presence(sums[minor]);
}
