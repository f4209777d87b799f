// A·x by columns, with one work-item for each product, however uneven the columns.
// Column i of the selection belongs to entry i of x.

#define EXPAND_PARAMS                                                                        \
    global const uint *starts, global const uint *offsets, SLOTS_PARAMS(a, A),               \
        SLOTS_PARAMS(x, X), FILTER_PARAMS
#define EXPAND_ARGS starts, offsets, SLOTS_ARGS(a), SLOTS_ARGS(x), FILTER_ARGS

// Product p, which is in `*column` or a later one, and the index that it adds to.
INLINE bool product(uint p, uint *column, uint *index, Sum *out, EXPAND_PARAMS, CLOSURE_PARAMS) {
    *column = line_of(offsets, *column, x_count, p);
    uint position = p - offsets[*column], k = starts[*column] + position;
    *index = INDEX_OF(k, position);
    return allows(*index, FILTER_ARGS) &&
           MULTIPLY_ENTRY(k, *index, x_indices[*column], true, read_X(x_values, *column), out);
}

#if MARKS
// With no sum to take, a product only sets a flag. All that race for it write the same byte.
KERNEL mark_products(EXPAND_PARAMS, global uchar *present, CLOSURE_PARAMS) {
    uint column = 0, index;
    Sum term;
    FOR_EACH(p, offsets[x_count]) {
        if (product(p, &column, &index, &term, EXPAND_ARGS, CLOSURE_ARGS)) present[index] = 1;
    }
}
#else
KERNEL list_products(EXPAND_PARAMS, global uint *indices, global uchar *present, global Sum *terms,
                     CLOSURE_PARAMS) {
    uint column = 0, index;
    FOR_EACH(p, offsets[x_count]) {
        Sum term = {0};
        present[p] = product(p, &column, &index, &term, EXPAND_ARGS, CLOSURE_ARGS);
        indices[p] = index;
        if (Sum_STORED) terms[p] = term;
    }
}
#endif
