// Terms for reduce_lines.cl that are already in memory, taken in the given `order`.

#define TERM_PARAMS global const uint *order, SLOTS_PARAMS(t, Term)
#define TERM_ARGS order, SLOTS_ARGS(t)

INLINE bool term(ulong k, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
    ulong at = order[k];
    *out = read_Term(t_values, at);
    return !HAS_GAPS || t_present[at];
}
