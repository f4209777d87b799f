// A·x by rows, as terms for reduce_lines.cl: y[i] = Σⱼ multiply(a[i,j], x[j]).

// With `labels`, line i is row labels[i].
#define TERM_PARAMS global const uint *labels, SLOTS_PARAMS(a, A), SLOTS_PARAMS(x, X)
#define TERM_ARGS labels, SLOTS_ARGS(a), SLOTS_ARGS(x)
#define TERM_IN_LINE(line, k, position, out) \
    row_term(labels ? labels[line] : (line), k, position, out, TERM_ARGS, CLOSURE_ARGS)
#define HARMLESS_TERMS (A_FORM == SPARSE ? a_count : 0)

#define PREFETCH_TERMS(k)                            \
    if (A_FORM == SPARSE) PREFETCH(a_indices + (k)); \
    if (A_IS_READ) PREFETCH(a_values + (k))

INLINE bool row_term(uint row, ulong k, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
    const Sum zero = {0};
    *out = zero;
    ulong at = 0;
    uint column = INDEX_OF(k, position);
    bool has_x = SEEK(x, X_FORM, column, &at);
    X x = read_X(x_values, value_at(X_FORM, has_x, at));
    return MULTIPLY_ENTRY(k, row, column, has_x, x, out);
}
