// A·x by columns. Each worker takes a share of x, and adds its products into its own accumulator.
// Reading the marks in order sorts the result.

#include "product/multiply"
#include "primitive/accumulator"
extern bool MASKED;

#define FOR_EACH_BIT(index, word, bits)                                                      \
    for (ulong rest = (bits), index; rest && (index = (word) * 64 + lowest_bit(rest), true); \
         rest &= rest - 1)

// Lists the first worker's words [begin, end) from position `to` on, as far as there is room.
// Returns their end.
INLINE ulong list_words(ulong begin, ulong end, ulong to, Accumulators all, Entries_Sum out) {
    for (ulong word = begin; word < end; word++) {
        if (to + 64 > out.count && to + popcount(all.marks[word]) > out.count) {
            to += popcount(all.marks[word]);
            continue;
        }
        FOR_EACH_BIT(index, word, all.marks[word]) {
            out.indices[to] = index;
            if (Sum_STORED) out.values[to] = all.sums[index];
            to++;
        }
    }
    return to;
}

// For the first entries of a column. The processor itself overlaps those of a long one.
INLINE void fetch_sums(ulong column, global const Sum *sums, Lines_A a, Filter filter) {
    ulong k = a.offsets[column];
    for (ulong end = min(k + 64, (ulong)a.offsets[column + 1]); k < end; k++) {
        PREFETCH(sums + a.indices[k]);
        if (MASKED && filter.present) PREFETCH(filter.present + cell_of(filter, 0, a.indices[k]));
    }
}

// A lone worker also lists the result, which saves two launches.
KERNEL accumulate(Lines_A a, Entries_X x, Filter filter, Accumulators restrict all, Entries_Sum out,
                  Status status, Closures closures) {
    global ulong *marks = MARKS_OF(all, GROUP);
    global Sum *sums = SUMS_OF(all, GROUP);
    for (ulong word = 0; word < all.words; word++) marks[word] = 0;

    ulong end = (ulong)x.count * (GROUP + 1) / GROUPS;
    for (ulong i = (ulong)x.count * GROUP / GROUPS; i < end; i++) {
        // The columns lie far apart, so fetch their offsets, entries and sums ahead of use.
        if (!a.ids && i + 24 < end) {
            PREFETCH(a.offsets + x.indices[i + 24]);
            ulong ahead = a.offsets[x.indices[i + 12]];
            PREFETCH_ENTRY(a, ahead);
            PREFETCH_ENTRY(a, ahead + 16);
            if (A_FORM == SPARSE && all.are_far) fetch_sums(x.indices[i + 4], sums, a, filter);
        }
        uint column = x.indices[i];
        uint2 extent = EXTENT(a, column);
        X factor = read_X(x, i);
        for (ulong k = extent.x; k < extent.y; k++) {
            ulong index = INDEX_OF(a, k, k - extent.x);
            Sum term = {0};
            bool is_allowed = !MASKED || allows(filter, 0, index);
            bool has_term = MULTIPLY_ENTRY(a, k, index, column, is_allowed, factor, &term);
            ulong word = index / 64;
            marks[word] = add_at_bit(sums, index, marks[word], has_term, term, closures);
        }
    }
    if (GROUPS == 1) report_count(status, list_words(0, all.words, 0, all, out), 0);
}

// Adds the other workers' sums to the first one's, in order, and counts the result.
KERNEL merge_workers(Accumulators restrict all, uint workers, global uint *share_counts,
                     Status status, Closures closures) {
    uint count = 0;
    FOR_EACH(word, all.words) {
        ulong bits = all.marks[word];
        for (ulong worker = 1; worker < workers; worker++) {
            ulong theirs = MARKS_OF(all, worker)[word];
            global const Sum *their_sums = SUMS_OF(all, worker);
            if (!Sum_STORED) bits |= theirs;
            else FOR_EACH_BIT(index, word, theirs)
                bits = add_at_bit(all.sums, index, bits, true, their_sums[index], closures);
        }
        all.marks[word] = bits;
        count += popcount(bits);
    }
    share_counts[GROUP] = count;
    report_count(status, count, 0);
}

KERNEL list_sums(Accumulators restrict all, global const uint *share_counts, Entries_Sum out) {
    list_words(share_begin(all.words, GROUP), share_begin(all.words, GROUP + 1),
               sum_of_earlier_groups(share_counts, 0), all, out);
}
