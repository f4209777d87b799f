// A·B at the entries of a mask, a row at a time: clear the mask's columns in a dense accumulator,
// add up the products, and gather at the mask (the masked sparse accumulator of Milaković et al.,
// "Parallel algorithms for masked sparse matrix-matrix products", 2022). Products elsewhere land
// where nobody looks, which is faster than testing for them, unless a closure could fail or loop,
// or they would miss the cache.

#include "spgemm/shifted"
// Whether the mask is the very pattern of the product, as a kept plan has it. Nothing DROPS then.
extern bool IS_PATTERN;

// Beside the marks of the sums, each worker has a set of bits for the columns that are wanted.
enum { BIT_SETS = 2 };

// Sums that start at their identity are added to without a look at their marks.
#if defined(IDENTITY_BITS) && !DROPS
#define CLEARED FROM_BITS(Sum, IDENTITY_BITS)
#define STARTS_CLEARED 1
#else
#define CLEARED ((Sum){0})
#define STARTS_CLEARED 0
#endif
// Few products meet a row of the mask that is at most this long.
#define SHORT_ROW 64

INLINE void add_product(uint id, uint inner, ulong column, A left, B right, global Sum *sums,
                        global ulong *marks, Closures closures) {
    Sum term;
    bool has_term = multiply(true, left, true, right, id, inner, column, &term);
    global ulong *word = marks + column / 64;
    if (STARTS_CLEARED) add_to(sums, column, true, true, term, closures);
    if (!STARTS_CLEARED) *word = add_at_bit(sums, column, *word, has_term, term, closures);
    else if (!IS_PATTERN) *word |= BIT(column);
}
#define ADD_PRODUCT(q) \
    add_product(id, inner, b.indices[q], left, read_B(b, q), sums, marks, closures)

KERNEL sum_at_mask(Lines_A a, Lines_B b, Filter mask, Claims claims, Accumulators all,
                   Light light, Cells_Sum out, Status status, Closures closures) {
    global Sum *sums = SUMS_OF(all, GROUP);
    global ulong *marks = MARKS_OF(all, GROUP), *wanted = marks + all.words;
    for (ulong column = 0; column < all.words * 64; column++) sums[column] = CLEARED;
    for (ulong word = 0; word < all.mark_words; word++) marks[word] = 0;

    uint count = 0;
    Merged merged;
    start_merging(&merged);
    FOR_EACH_CLAIMED(line, mask) {
        ulong begin = mask.offsets[line], end = mask.offsets[line + 1];
        if (begin == end) continue;
        const ulong run = IS_PATTERN && !mask.ids ? run_after(line, chunk.y, &merged, a, b) : 0;
        if (run && is_merged(line, line + 1, true, &merged, light, a, b)) {
            add_up_run(line, run, end - begin, 0, out.values + begin, &merged, light, a, b, closures);
            line += run;
            continue;
        }
        const bool would_miss = all.are_far && end - begin <= SHORT_ROW;
        const bool skips = !IS_PATTERN && (!MAY_SPECULATE || would_miss);
        for (ulong e = begin; !IS_PATTERN && e < end; e++) {
            ulong column = mask.indices[e];
            sums[column] = CLEARED;
            marks[column / 64] &= ~BIT(column);
            if (skips) wanted[column / 64] |= BIT(column);
        }
        uint id = ID_OF(mask, line);
        uint2 row = EXTENT(a, id);
        for (ulong k = row.x; k < row.y; k++) {
            uint2 met = ROW_MET(k, true);
            uint inner = a.indices[k];
            A left = read_A(a, k);
            // A row of B that dwarfs the mask's is searched rather than gone through.
            if (!IS_PATTERN && met.y - met.x > 32 * (end - begin)) {
                for (ulong e = begin, q = met.x; e < end; e++) {
                    q = lower_bound(b.indices, q, met.y, mask.indices[e]);
                    if (q < met.y && b.indices[q] == mask.indices[e]) ADD_PRODUCT(q);
                }
                continue;
            }
            for (ulong q = met.x; q < met.y; q++) {
                if (!skips || IS_SET(wanted, b.indices[q])) ADD_PRODUCT(q);
            }
        }
        for (ulong e = begin; e < end; e++) {
            ulong column = mask.indices[e];
            if (!IS_PATTERN) count += out.present[e] = IS_SET(marks, column);
            out.values[e] = sums[column];
            // No product lands outside a pattern, so this leaves all clear for the next row.
            if (IS_PATTERN) sums[column] = CLEARED;
            if (IS_PATTERN && !STARTS_CLEARED) marks[column / 64] = 0;
            if (skips) wanted[column / 64] = 0;
        }
    }
    report_count(status, count, 0);
}
