// A·x by columns. Each worker takes a share of x, and adds its products into its own dense row of
// sums, with a bit for each that is present. Reading the bits in order sorts the result.

#define ACCUMULATOR_PARAMS                                                           \
    ulong words, global ulong *restrict seen, global Sum *restrict first_sums,       \
        global Sum *restrict other_sums
#define SUMS_OF(worker) ((worker) == 0 ? first_sums : other_sums + ((worker) - 1) * words * 64)

#define FOR_EACH_BIT(index, word, bits)                                                        \
    for (ulong rest = (bits), index; rest && (index = (word) * 64 + lowest_bit(rest), true);   \
         rest &= rest - 1)

// Adds a term to sum `index`, whose bit is in `bits`, and returns the new bits.
INLINE ulong add_to(global Sum *sums, ulong index, ulong bits, bool has_term, Sum term,
                    CLOSURE_PARAMS) {
    ulong bit = 1ul << index % 64;
    Sum sum = term;
#ifdef IDENTITY_BITS
    Sum old = OR_IDENTITY(bits & bit, read_Sum(sums, index));
    bool found = add(true, old, true, OR_IDENTITY(has_term, term), &sum);
#else
    bool found = add((bits & bit) != 0, read_Sum(sums, index), has_term, term, &sum);
#endif
    if (Sum_STORED) sums[index] = sum;
    return SUM_DROPS ? (bits & ~bit) | (ulong)found << index % 64
                     : bits | (ulong)has_term << index % 64;
}

// Lists words [begin, end) from position `to` on, as far as there is room. Returns their end.
INLINE ulong list_words(ulong begin, ulong end, ulong to, global const ulong *seen,
                        global const Sum *sums, uint room, global uint *out_indices,
                        global Sum *out_values) {
    for (ulong word = begin; word < end; word++) {
        if (to + 64 > room && to + popcount(seen[word]) > room) {
            to += popcount(seen[word]);
            continue;
        }
        FOR_EACH_BIT(index, word, seen[word]) {
            out_indices[to] = index;
            if (Sum_STORED) out_values[to] = sums[index];
            to++;
        }
    }
    return to;
}

// A lone worker also lists the result, which saves two launches.
KERNEL accumulate(OUTLINE_PARAMS, SLOTS_PARAMS(a, A), SLOTS_PARAMS(x, X), FILTER_PARAMS,
                  ACCUMULATOR_PARAMS, uint room, global uint *out_indices, global Sum *out_values,
                  global uint *status, CLOSURE_PARAMS) {
    global ulong *restrict my_seen = seen + GROUP * words;
    global Sum *restrict my_sums = SUMS_OF(GROUP);
    for (ulong word = 0; word < words; word++) my_seen[word] = 0;

    ulong end = (ulong)x_count * (GROUP + 1) / GROUPS;
    for (ulong i = (ulong)x_count * GROUP / GROUPS; i < end; i++) {
        // The columns lie far apart, so fetch their offsets, and then their entries, ahead of use.
        if (!line_ids && i + 16 < end) {
            PREFETCH(offsets + x_indices[i + 16]);
            ulong ahead = offsets[x_indices[i + 8]];
            if (A_FORM == SPARSE) PREFETCH(a_indices + ahead);
            if (A_IS_READ) PREFETCH(a_values + ahead);
        }
        uint column = x_indices[i];
        uint2 extent = line_extent(column, OUTLINE_ARGS);
        X x = read_X(x_values, i);
        for (ulong k = extent.x; k < extent.y; k++) {
            ulong index = INDEX_OF(k, k - extent.x);
            Sum term = {0};
            bool is_allowed = !MASKED || allows(index, FILTER_ARGS);
            bool has_term = MULTIPLY_ENTRY(k, index, column, is_allowed, x, &term);
            my_seen[index / 64] =
                add_to(my_sums, index, my_seen[index / 64], has_term, term, CLOSURE_ARGS);
        }
    }
    if (GROUPS > 1) return;
    uint count = list_words(0, words, 0, seen, first_sums, room, out_indices, out_values);
    report_count(status, count, 0);
}

// Adds the other workers' sums to the first one's, in order, and counts the result.
KERNEL merge_workers(ACCUMULATOR_PARAMS, uint workers, global uint *share_counts,
                     global uint *status, CLOSURE_PARAMS) {
    uint count = 0;
    FOR_EACH(word, words) {
        ulong bits = seen[word];
        for (ulong worker = 1; worker < workers; worker++) {
            ulong theirs = seen[worker * words + word];
            if (!Sum_STORED) bits |= theirs;
            else FOR_EACH_BIT(index, word, theirs)
                bits = add_to(first_sums, index, bits, true, SUMS_OF(worker)[index], CLOSURE_ARGS);
        }
        seen[word] = bits;
        count += popcount(bits);
    }
    share_counts[GROUP] = count;
    report_count(status, count, 0);
}

KERNEL list_sums(ACCUMULATOR_PARAMS, global const uint *share_counts, uint room,
                 global uint *out_indices, global Sum *out_values) {
    list_words(share_begin(words, GROUP), share_begin(words, GROUP + 1),
               sum_of_earlier_groups(share_counts, 0), seen, first_sums, room, out_indices,
               out_values);
}
