// An aggregate's terms: each stored entry, lifted with its index to a state. The kernels that add
// them up see only `term`, as line_sums.cl describes it, and never how an entry is stored.

// Where the index comes from. `Indexing` has the same numbers.
#define POSITION 0   // the kernel knows it
#define LISTED 1     // a sparse entry's coordinates, weighted by the steps
#define TRANSPOSED 2 // a dense cell's place in the other major order

#define TERM_PARAMS \
    SLOTS_PARAMS(t, Term), global const uint *t_majors, uint t_major_step, uint t_minor_step
#define TERM_ARGS SLOTS_ARGS(t), t_majors, t_major_step, t_minor_step
#define HARMLESS_TERMS (INDEXING == LISTED ? t_count : 0)
#define PREFETCH_TERMS(k) if (Term_STORED) PREFETCH(t_values + (k))

INLINE bool term(ulong k, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
#if INDEXING == LISTED
    ulong index = (ulong)t_indices[k] * t_minor_step;
    if (t_majors) index += (ulong)t_majors[k] * t_major_step;
#elif INDEXING == TRANSPOSED
    uint width = t_count / t_minor_step, major = position / width;
    ulong index = (position - major * width) * t_minor_step + major;
#else
    ulong index = position;
#endif
    *out = lift(read_Term(t_values, k), index);
    return !HAS_GAPS || t_present[k];
}
