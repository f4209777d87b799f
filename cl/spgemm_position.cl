// The products of a batch that is a single position of A·B, as terms for reduce_lines.cl.
// Each of the row's entries has one product at most.

#define TERM_PARAMS \
    FACTOR_PARAMS, uint row, uint row_begin, global const uint *met_starts, \
        global const uint *met_offsets
#define TERM_ARGS FACTOR_ARGS, row, row_begin, met_starts, met_offsets

INLINE bool term(ulong entry, uint position, Sum *out, TERM_PARAMS, CLOSURE_PARAMS) {
    const Sum zero = {0};
    *out = zero;
    if (met_offsets[entry] == met_offsets[entry + 1]) return false;
    uint column, q = partner(row, row_begin + entry, met_starts[entry], &column, FACTOR_ARGS);
    return q != NOWHERE && PRODUCT(row, row_begin + entry, q, out);
}
