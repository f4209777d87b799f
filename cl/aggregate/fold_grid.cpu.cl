// A task's sums stay in cache, and the loop across them becomes vector instructions. Where the
// order of terms is free, narrow rows are stacked side by side in tiers, so that this loop is long
// even for one column.

// Rows side by side would hide from the compiler that a line's places are consecutive.
#define STACKS (!LINES_ARE_ROWS)

// Tiers make a row at least this long, and a short one a whole number of vectors.
#define STACKED_SPAN 48
// Reading in one stream is fastest, unless a row is too short to be worth a loop or so long that
// its sums leave the first-level cache. Then four rows are taken at once.
#define TAKES_FOUR(span) ((span) < 8 || (span) > 1024)
// Fetching that stream this many terms ahead keeps memory busy during the arithmetic.
#define AHEAD 512
#define LINE_TERMS 16

#define TERM_AT(down, out) TERM_IN_GRID(slab, k + (down) * stride, row + (down), out)

INLINE bool sum_of_four(ulong slab, ulong k, ulong stride, uint row, Sum *sum, Terms terms,
                        Closures closures) {
    Sum a, b, c, d;
    bool has_a = TERM_AT(0, &a), has_b = TERM_AT(1, &b);
    bool has_c = TERM_AT(2, &c), has_d = TERM_AT(3, &d);
    has_a = append(has_a, a, has_b, b, &a);
    has_c = append(has_c, c, has_d, d, &c);
    return append(has_a, a, has_c, c, sum);
}

// A band holds each word of its sums in an array of its own, as vector instructions need.
#define WORDS (sizeof(Sum) / sizeof(Word))
typedef union {
    Sum sum;
    Word words[WORDS];
} Split;
typedef struct {
    Word words[WORDS][BAND];
    uchar present[BAND];
} Band;

INLINE bool get(const Band *band, ulong j, Sum *sum) {
    Split split;
#pragma unroll
    for (uint word = 0; word < WORDS; word++) split.words[word] = band->words[word][j];
    *sum = split.sum;
    return !PARTS_HAVE_GAPS || band->present[j];
}

INLINE void set(Band *band, ulong j, bool found, Sum sum) {
    Split split = {sum};
#pragma unroll
    for (uint word = 0; word < WORDS; word++) band->words[word][j] = split.words[word];
    if (PARTS_HAVE_GAPS) band->present[j] = found;
}

INLINE void append_to(Band *band, ulong j, bool has_next, Sum next, Closures closures) {
    Sum sum;
    bool found = get(band, j, &sum);
    found = append(found, sum, has_next, next, &sum);
    set(band, j, found, sum);
}

KERNEL fold_grid(Grid grid, Bool in_order, Terms terms, Parts restrict parts, Status status,
                 Closures closures) {
    const uint slabs = grid.slabs, height = grid.height, width = grid.width;
    Band band;
    Sum next;
    uint tier_of[BAND];

    uint tiers = 1, count = 0;
    while (STACKS && !in_order && width <= BAND / (2 * tiers) &&
           8 * tiers <= height / parts.count &&
           (tiers * width < STACKED_SPAN || (width < 4 * STACKED_SPAN && tiers * width % 8 != 0)))
        tiers *= 2;
    const uint widest = min(width, (uint)BAND);
    for (uint tier = 0; tier < tiers; tier++)
        for (uint j = 0; j < widest; j++) tier_of[tier * widest + j] = tier;

    const ulong stride = (ulong)tiers * width, bands = ((ulong)width + BAND - 1) / BAND;
    const ulong tasks = bands * parts.count * slabs;
    const ulong last_task = equal_share(tasks, GROUP + 1, GROUPS);
    for (ulong task = equal_share(tasks, GROUP, GROUPS); task < last_task; task++) {
        ulong left = task % bands * BAND, part = task / bands % parts.count;
        ulong slab = task / bands / parts.count;
        ulong top = PART_BEGIN(height, part), bottom = PART_BEGIN(height, part + 1);
        ulong columns = min(width - left, (ulong)BAND), span = tiers * columns;
        ulong k = (slab * height + top) * width + left;

        for (ulong j = 0; j < span; j++) {
            bool found = TERM_IN_GRID(slab, k + j, top + STACKS * tier_of[j], &next);
            set(&band, j, found, next);
        }
        top += tiers;
        k += stride;
        for (; tiers == 1 && TAKES_FOUR(span) && top + 4 <= bottom; top += 4, k += 4 * stride) {
            for (ulong j = 0; j < span; j++) {
                bool has_next =
                    sum_of_four(slab, k + j, stride, top, &next, terms, closures);
                append_to(&band, j, has_next, next, closures);
            }
        }
        for (; top < bottom; top += tiers, k += stride) {
            for (ulong j = 0; j < span; j += LINE_TERMS) PREFETCH_TERMS(k + j + AHEAD);
            for (ulong j = 0, end = min(span, (bottom - top) * columns); j < end; j++) {
                bool has_next = TERM_IN_GRID(slab, k + j, top + STACKS * tier_of[j], &next);
                append_to(&band, j, has_next, next, closures);
            }
        }
        for (span /= 2; span >= columns; span /= 2) {
            for (ulong j = 0; j < span; j++) {
                Sum sum;
                bool found = get(&band, j, &sum), has_next = get(&band, span + j, &next);
                found = add(found, sum, has_next, next, &sum);
                set(&band, j, found, sum);
            }
        }

        for (ulong j = 0, to = slab * width + left; j < columns; j++) {
            bool found = get(&band, j, &next);
            PART_SUMS(part)[to + j] = next;
            if (PARTS_HAVE_GAPS) PART_PRESENT(part)[to + j] = found;
            if (parts.count == 1) finish_sum(found, next, parts, closures);
            count += found;
        }
    }
    report_count(status, parts.count == 1 ? count : 0, 0);
}
