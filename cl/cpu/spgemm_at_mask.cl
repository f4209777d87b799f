// A·B at the entries of a mask, a row at a time.
//
// Clear the mask's columns in a dense accumulator, add up the products, and gather at the mask.
// Products elsewhere land where nobody looks, which is faster than testing for them, unless a
// closure could fail on one.
//
// Where rows are very short, the time goes to guessing their lengths wrong. There a row of the mask
// stays in a vector register, and meets a whole row of B in two comparisons and one branch.

#define IGNORED 0
#define FOUND 1
#define WANTED 2

#ifdef IDENTITY_BITS
#define CLEARED FROM_BITS(Sum, IDENTITY_BITS)
#else
#define CLEARED (Sum){0}
#endif

#define OUT_PARAMS global uchar *out_present, global Sum *out_values
#define OUT_ARGS out_present, out_values

// The longest rows that are compared, of the mask and of B.
#define MASK_LANES 8
#define B_LANES 4

// Whether any of eight columns, given twice, is among the first `count` of the others.
INLINE bool any_match(uint16 twice, uint4 others, uint count) {
    others |= as_uint4((uint4)(0, 1, 2, 3) >= count);
    int16 matches = (twice == others.s0000000011111111) | (twice == others.s2222222233333333);
    ulong2 halves = as_ulong2(convert_char16(matches));
    return (halves.x | halves.y) != 0;
}

// Adds straight into the result, whose flags start out clear.
INLINE void compare_row(uint id, uint2 wanted, FACTOR_PARAMS, OUT_PARAMS, CLOSURE_PARAMS) {
    uint8 columns = vload8(0, mask_indices + wanted.x);
    columns = (uint8)(0, 1, 2, 3, 4, 5, 6, 7) < wanted.y - wanted.x ? columns : columns.s00000000;
    uint2 row = EXTENT(a, id);
    for (ulong k = row.x; k < row.y; k++) {
        uint2 met = EXTENT(b, a_indices[k]);
        if (met.y - met.x <= B_LANES && (ulong)met.x + B_LANES <= b_count &&
            !any_match((uint16)(columns, columns), vload4(0, b_indices + met.x), met.y - met.x))
            continue;
        for (ulong e = wanted.x; e < wanted.y; e++) {
            uint column = mask_indices[e], q = locate(b_indices, met, column);
            if (q == NOWHERE) continue;
            Sum sum;
            bool has_term = multiply(true, read_A(a_values, k), true, read_B(b_values, q), id,
                                     a_indices[k], column, &sum);
            out_present[e] = add(out_present[e], out_values[e], has_term, sum, &sum);
            out_values[e] = sum;
        }
    }
}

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

INLINE void accumulate_row(uint id, uint2 wanted, global Sum *sums, global uchar *states,
                           FACTOR_PARAMS, OUT_PARAMS, CLOSURE_PARAMS) {
    for (ulong e = wanted.x; e < wanted.y; e++) {
        sums[mask_indices[e]] = CLEARED;
        states[mask_indices[e]] = WANTED;
    }
    uint2 row = EXTENT(a, id);
    for (ulong k = row.x; k < row.y; k++) {
        uint2 met = ROW_MET(k, true);
        uint inner = a_indices[k];
        A a = read_A(a_values, k);
        // A row of B that dwarfs the mask's is searched rather than walked.
        if (met.y - met.x > 32 * (ulong)(wanted.y - wanted.x)) {
            for (ulong e = wanted.x, q = met.x; e < wanted.y; e++) {
                q = lower_bound(b_indices, q, met.y, mask_indices[e]);
                if (q < met.y && b_indices[q] == mask_indices[e]) ADD_PRODUCT(q);
            }
            continue;
        }
        for (ulong q = met.x; q < met.y; q++) {
            if (!CAN_FAIL || states[b_indices[q]] != IGNORED) ADD_PRODUCT(q);
        }
    }
    for (ulong e = wanted.x; e < wanted.y; e++) {
        ulong column = mask_indices[e];
        out_present[e] = states[column] == FOUND;
        out_values[e] = sums[column];
        if (CAN_FAIL) states[column] = IGNORED;
    }
}

KERNEL sum_at_mask(FACTOR_PARAMS, CLAIM_PARAMS, ulong width, global Sum *all_sums,
                   global uchar *all_states, uint b_is_thin, OUT_PARAMS, global uint *status,
                   CLOSURE_PARAMS) {
    global Sum *sums = all_sums + GROUP * width;
    global uchar *states = all_states + GROUP * width;
    bool is_cleared = false;
    ulong mask_count = mask_offsets[mask_lines];
    uint count = 0;
    for (uint2 chunk; CLAIM(mask, &chunk);) {
        ulong begin = mask_offsets[chunk.x], end = mask_offsets[chunk.y];
        for (ulong e = begin; e < end; e++) out_present[e] = false;
        for (ulong line = chunk.x; line < chunk.y; line++) {
            uint2 wanted = (uint2)(mask_offsets[line], mask_offsets[line + 1]);
            uint id = ID_OF(mask, line);
            if (wanted.x == wanted.y) continue;
            if (b_is_thin && wanted.y - wanted.x <= MASK_LANES &&
                (ulong)wanted.x + MASK_LANES <= mask_count) {
                compare_row(id, wanted, FACTOR_ARGS, OUT_ARGS, CLOSURE_ARGS);
                continue;
            }
            // Only a worker that needs its accumulator pays for clearing it.
            for (ulong column = 0; !is_cleared && column < width; column++) {
                sums[column] = CLEARED;
                states[column] = IGNORED;
            }
            is_cleared = true;
            accumulate_row(id, wanted, sums, states, FACTOR_ARGS, OUT_ARGS, CLOSURE_ARGS);
        }
        for (ulong e = begin; e < end; e++) count += out_present[e];
    }
    report_count(status, count, 0);
}
