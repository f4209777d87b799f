// A·x by rows, as terms for reduce_lines.cl: y[i] = Σⱼ multiply(a[i,j], x[j]).

#define TERM_PARAMS SLOTS_PARAMS(a, A), SLOTS_PARAMS(x, X)
#define TERM_ARGS SLOTS_ARGS(a), SLOTS_ARGS(x)
#define HARMLESS_TERMS (A_FORM == SPARSE ? a_count : 0)

// Gathers from x stall the processor's own prefetching of the matrix.
#define PREFETCH_TERMS(k)                                  \
    if (A_FORM == SPARSE) PREFETCH(a_indices + (k) + 256); \
    if (A_STORED) PREFETCH(a_values + (k) + 256)

INLINE bool term(ulong k, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
    const Sum zero = {0};
    *out = zero;
    ulong at = 0;
    bool has_x = SEEK(x, X_FORM, INDEX_OF(k, position), &at);
    return MULTIPLY_ENTRY(k, has_x, read_X(x_values, value_at(X_FORM, has_x, at)), out);
}
