// A·B at the entries of a mask, where its rows and B's have only a few entries each, as in roads
// and meshes. Loops over such rows spend their time on wrong guesses at their lengths. So one loop
// sifts A's entries, comparing the mask's row with B's in a vector register, and only those that
// match are multiplied. Every operand holds all of its lines.

#define BLOCK 256
#define LANES 4

// False only if the two rows share no column.
INLINE bool may_meet(ulong row, ulong inner, ulong mask_count, FACTOR_PARAMS) {
    uint e = mask_offsets[row], wanted = mask_offsets[row + 1] - e;
    uint q = b_offsets[inner], met = b_offsets[inner + 1] - q;
    if (wanted > LANES || met > LANES || (ulong)e + LANES > mask_count ||
        (ulong)q + LANES > b_count)
        return true;
    const uint4 lanes = (uint4)(0, 1, 2, 3);
    uint4 left = vload4(0, mask_indices + e), right = vload4(0, b_indices + q);
    int16 matches = (left.s0123012301230123 == right.s0000111122223333) &
                    (lanes.s0123012301230123 < wanted) & (lanes.s0000111122223333 < met);
    ulong2 halves = as_ulong2(convert_char16(matches));
    return (halves.x | halves.y) != 0;
}

// Adds the products of A's entry k straight into the result, walking the shorter of the two rows.
INLINE void add_matches(uint row, ulong k, FACTOR_PARAMS, global uchar *out_present,
                        global Sum *out_values, CLOSURE_PARAMS) {
    uint2 wanted = EXTENT(mask, row), met = EXTENT(b, a_indices[k]);
    bool walks_mask = steps_through_mask(met, wanted, false);
    uint2 steps = walks_mask ? wanted : met;
    for (uint at = steps.x; at < steps.y; at++) {
        uint e = walks_mask ? at : locate(mask_indices, wanted, b_indices[at]);
        uint q = walks_mask ? locate(b_indices, met, mask_indices[at]) : at;
        if (e == NOWHERE || q == NOWHERE) continue;
        Sum sum;
        bool has_term = PRODUCT(row, k, q, &sum);
        out_present[e] = add(out_present[e], out_values[e], has_term, sum, &sum);
        out_values[e] = sum;
    }
}

KERNEL sum_thin_rows(FACTOR_PARAMS, CLAIM_PARAMS, global uchar *out_present,
                     global Sum *out_values, global uint *status, CLOSURE_PARAMS) {
    ulong mask_count = mask_offsets[mask_lines];
    uint count = 0;
    for (uint2 rows; CLAIM(a, &rows);) {
        ulong out_begin = mask_offsets[rows.x], out_end = mask_offsets[rows.y];
        for (ulong e = out_begin; e < out_end; e++) out_present[e] = false;

        ulong next_row = rows.x, end = a_offsets[rows.y];
        uint row = 0;
        for (ulong base = a_offsets[rows.x]; base < end; base += BLOCK) {
            // Each row marks its first entry, so that a running maximum tells every entry's row.
            uint begun[BLOCK] = {0};
            ulong size = min(end - base, (ulong)BLOCK);
            for (; a_offsets[next_row] < base + size; next_row++)
                begun[a_offsets[next_row] - base] = next_row;

            ulong sifted[BLOCK], kept = 0; // an entry above its row
            for (ulong i = 0; i < size; i++) {
                row = max(row, begun[i]);
                if (may_meet(row, a_indices[base + i], mask_count, FACTOR_ARGS))
                    sifted[kept++] = (base + i) << 32 | row;
            }
            for (ulong i = 0; i < kept; i++)
                add_matches(sifted[i], sifted[i] >> 32, FACTOR_ARGS, out_present, out_values,
                            CLOSURE_ARGS);
        }
        for (ulong e = out_begin; e < out_end; e++) count += out_present[e];
    }
    report_count(status, count, 0);
}
