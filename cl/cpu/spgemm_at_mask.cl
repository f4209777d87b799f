// A·B at the entries of a mask, a row at a time: clear the mask's columns in a dense accumulator,
// add up the products, and gather at the mask. Products elsewhere land where nobody looks, which
// is faster than testing for them, unless a closure could fail or loop on one.

#define IGNORED 0
#define FOUND 1
#define WANTED 2

INLINE void add_product(uint id, uint inner, ulong column, A a, B b, global Sum *sums,
                        global uchar *states, CLOSURE_PARAMS) {
    Sum sum;
    bool has_term = multiply(true, a, true, b, id, inner, column, &sum);
#if defined(IDENTITY_BITS) && !DROPS
    bool found = add(true, sums[column], true, sum, &sum);
#else
    bool found = add(states[column] == FOUND, sums[column], has_term, sum, &sum);
#endif
    sums[column] = sum;
    states[column] = found ? FOUND : WANTED;
}

#define ADD_PRODUCT(q) \
    add_product(id, inner, b_indices[q], a, read_B(b_values, q), sums, states, CLOSURE_ARGS)

KERNEL sum_at_mask(FACTOR_PARAMS, CLAIM_PARAMS, ulong width, global Sum *all_sums,
                   global uchar *all_states, global uchar *out_present, global Sum *out_values,
                   global uint *status, CLOSURE_PARAMS) {
#ifdef IDENTITY_BITS
    const Sum cleared = FROM_BITS(Sum, IDENTITY_BITS);
#else
    const Sum cleared = {0};
#endif
    global Sum *sums = all_sums + GROUP * width;
    global uchar *states = all_states + GROUP * width;
    for (ulong column = 0; column < width; column++) {
        sums[column] = cleared;
        states[column] = IGNORED;
    }

    uint count = 0;
    FOR_EACH_CLAIMED(line, mask) {
        ulong begin = mask_offsets[line], end = mask_offsets[line + 1];
        if (begin == end) continue;
        for (ulong e = begin; e < end; e++) {
            sums[mask_indices[e]] = cleared;
            states[mask_indices[e]] = WANTED;
        }
        uint id = ID_OF(mask, line);
        uint2 row = EXTENT(a, id);
        for (ulong k = row.x; k < row.y; k++) {
            uint2 met = ROW_MET(k, true);
            uint inner = a_indices[k];
            A a = read_A(a_values, k);
            // A row of B that dwarfs the mask's is searched rather than walked.
            if (met.y - met.x > 32 * (end - begin)) {
                for (ulong e = begin, q = met.x; e < end; e++) {
                    q = lower_bound(b_indices, q, met.y, mask_indices[e]);
                    if (q < met.y && b_indices[q] == mask_indices[e]) ADD_PRODUCT(q);
                }
                continue;
            }
            for (ulong q = met.x; q < met.y; q++) {
                if (MAY_SPECULATE || states[b_indices[q]] != IGNORED) ADD_PRODUCT(q);
            }
        }
        for (ulong e = begin; e < end; e++) {
            ulong column = mask_indices[e];
            count += out_present[e] = states[column] == FOUND;
            out_values[e] = sums[column];
            if (!MAY_SPECULATE) states[column] = IGNORED;
        }
    }
    report_count(status, count, 0);
}
