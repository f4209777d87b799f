// A dense accumulator: a sum for each index, and a bit that says whether it is present (Gilbert,
// Moler and Schreiber, "Sparse matrices in MATLAB: design and implementation", 1992).

#include "primitive/sum"

// One for each worker, end to end: `words` * 64 sums, and `mark_words` for some sets of bits.
typedef struct {
    ulong words, mark_words;
    // Whether one is too large for a core's own cache.
    Bool are_far;
    global Sum *sums;
    global ulong *marks;
} Accumulators;
#define SUMS_OF(all, worker) (all.sums + (worker) * all.words * 64)
#define MARKS_OF(all, worker) (all.marks + (worker) * all.mark_words)

// Adds a term to a sum that it `had` or not, and returns whether there is one now.
INLINE bool add_term(Sum *sum, bool had, bool has_term, Sum term, Closures closures) {
#ifdef IDENTITY_BITS
    add(true, OR_IDENTITY(had, *sum), true, OR_IDENTITY(has_term, term), sum);
#else
    bool found = add(had, *sum, has_term, term, sum);
    if (SUM_DROPS) had = has_term = found;
#endif
    return had | has_term;
}

// The same for one of the `sums`.
INLINE bool add_to(global Sum *sums, ulong index, bool had, bool has_term, Sum term,
                   Closures closures) {
    Sum sum = term;
    if (Sum_STORED) sum = sums[index];
    bool found = add_term(&sum, had, has_term, term, closures);
    if (Sum_STORED) sums[index] = sum;
    return found;
}

// The same for a sum whose mark is in the word `bits`. Returns the new word.
INLINE ulong add_at_bit(global Sum *sums, ulong index, ulong bits, bool has_term, Sum term,
                        Closures closures) {
    bool found = add_to(sums, index, bits & BIT(index), has_term, term, closures);
    return SUM_DROPS ? (bits & ~BIT(index)) | (ulong)found << index % 64
                     : bits | (ulong)has_term << index % 64;
}
