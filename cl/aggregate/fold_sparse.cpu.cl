// Sums across the stored lines of a sparse matrix, with no transposition. Each part takes an
// equal share of the entries. If it has several workers, each owns a band of its sums.

#include "aggregate/parts"
#include "primitive/accumulator"
extern bool READS_INDEX;
// Gives the identity of `add`, where only the caller knows it.
extern optional Closure empty_sum;

#define BLOCK 256
// Where sums lie too far apart for the nearer caches, each is fetched this many entries ahead.
#define NEAR_BYTES (512 << 10)
#define AHEAD 256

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
                      global Sum *sums, Terms terms, Closures closures) {
    uint minor = minors[k];
    Sum next;
    term(terms, 0, k, major, &next, closures);
    add_to(sums, minor, STARTS_CLEARED || present[minor], true, next, closures);
    if (!shows_presence(sums[minor])) present[minor] = true;
}

// Widens the range of sums that are cleared, which may be empty, to take in [begin, end).
INLINE uint2 clear(uint2 cleared, uint begin, uint end, global Sum *sums, Closures closures) {
    if (cleared.x == cleared.y) cleared = (uint2)(begin, begin);
    for (ulong minor = begin; STARTS_CLEARED && minor < cleared.x; minor++) sums[minor] = CLEARED;
    for (ulong minor = cleared.y; STARTS_CLEARED && minor < end; minor++) sums[minor] = CLEARED;
    return (uint2)(min(begin, cleared.x), max(end, cleared.y));
}

KERNEL fold_sparse(Outline outline, uint count, global const uint *optional minors, Terms terms,
                   Parts restrict parts, Closures closures) {
    const uint part = GROUP % parts.count, band = GROUP / parts.count, bands = GROUPS / parts.count;
    const uint width = parts.first.len;
    const ulong low = equal_share(width, band, bands), high = equal_share(width, band + 1, bands);
    global uchar *present = PART_PRESENT(part);
    global Sum *sums = PART_SUMS(part);
    for (ulong minor = low; minor < high; minor++) present[minor] = false;
    // In a banded matrix a part touches few of its sums, so a lone worker clears them as it goes.
    uint2 cleared = 0;
    if (READS_INDEX || bands > 1) cleared = clear(cleared, low, high, sums, closures);

    ulong k = PART_BEGIN(count, part), end = PART_BEGIN(count, part + 1);
#if READS_INDEX
    for (uint line = k < end ? line_of(outline.offsets, 0, outline.lines, k) : 0; k < end; line++) {
        uint major = ID_OF(outline, line);
        for (ulong line_end = min(end, (ulong)outline.offsets[line + 1]); k < line_end; k++)
            if (minors[k] - low < high - low)
                add_entry(k, major, minors, present, sums, terms, closures);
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
        cleared = clear(cleared, least, greatest + 1, sums, closures);
        const bool fetches =
            greatest - least > NEAR_BYTES / sizeof(Sum) && block_end + AHEAD <= count;
        while (k < block_end) {
            PREFETCH(minors + k + 3 * BLOCK);
            PREFETCH_TERMS(k + BLOCK);
            for (ulong stop = min(k + 16, block_end); k < stop; k++) {
                if (fetches) PREFETCH_EARLY(sums + minors[k + AHEAD]);
                add_entry(k, 0, minors, present, sums, terms, closures);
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
        for (uint i = 0; high - low > NEAR_BYTES / sizeof(Sum) && i < owned; i++)
            PREFETCH_EARLY(sums + minors[own[i]]);
        for (uint i = 0; i < owned; i++)
            add_entry(own[i], 0, minors, present, sums, terms, closures);
    }
#endif
    for (ulong minor = cleared.x; STARTS_CLEARED && minor < cleared.y; minor++)
        present[minor] |= shows_presence(sums[minor]);
}
