// Gustavson's product: each row of C is added up in a dense accumulator. A symbolic pass counts
// the rows and a numeric one fills them. Nothing is sorted by comparing and swapping: short rows
// are ranked with vector comparisons, and long ones are read in order from a bitset.

// Each worker has `words` * 64 of `sums` and `live`, `words` * 65 + 16 of `lists`,
// and `words` * 3 of `bits`.
#define SCRATCH_PARAMS                                                               \
    ulong words, global Sum *all_sums, global uchar *all_live, global uint *all_lists, \
        global ulong *all_bits

#define RANKED_ROW 64

// Needs no values, so it serves only where no product or sum can be absent.
KERNEL count_rows(FACTOR_PARAMS, CLAIM_PARAMS, SCRATCH_PARAMS, global uint *counts) {
    global uint *last_row = all_lists + GROUP * words * 64;
    for (ulong column = 0; column < words * 64; column++) last_row[column] = NOWHERE;

    FOR_EACH_CLAIMED(row, a) {
        if (MASKED) {
            uint2 blocked = mask_row(ID_OF(a, row), MASK_ARGS);
            for (ulong e = blocked.x; e < blocked.y; e++) last_row[mask_indices[e]] = row;
        }
        uint id = ID_OF(a, row), count = 0;
        for (ulong k = a_offsets[row], end = a_offsets[row + 1]; k < end; k++) {
            uint2 met = ROW_MET(k, false);
            for (ulong q = met.x; q < met.y; q++) {
                ulong column = b_indices[q];
                count += (last_row[column] != (uint)row) & !(CELLS_MASKED && MASK_CELL(id, column));
                last_row[column] = row;
            }
        }
        counts[row] = count;
    }
}

INLINE void flip_blocked(global ulong *blocked, uint id, MASK_PARAMS) {
    uint2 row = mask_row(id, MASK_ARGS);
    for (ulong e = row.x; e < row.y; e++)
        blocked[mask_indices[e] / 64] ^= 1ul << mask_indices[e] % 64;
}

// Leaves in `list` the row's columns, unordered, and sets their bits. Returns their number.
INLINE ulong add_up_row(ulong row, global Sum *sums, global uchar *live, global uint *list,
                        global ulong *touched, global const ulong *blocked, FACTOR_PARAMS,
                        CLOSURE_PARAMS) {
    ulong count = 0;
    uint id = ID_OF(a, row);
    for (ulong k = a_offsets[row], end = a_offsets[row + 1]; k < end; k++) {
        uint2 met = ROW_MET(k, true);
        uint inner = a_indices[k];
        A a = read_A(a_values, k);
        for (ulong q = met.x; q < met.y; q++) {
            ulong column = b_indices[q], word = touched[column / 64];
            if (MASKED && blocked[column / 64] >> column % 64 & 1) continue;
            if (CELLS_MASKED && MASK_CELL(id, column)) continue;
            bool seen = word >> column % 64 & 1;
            Sum sum;
            bool has_term = multiply(true, a, true, read_B(b_values, q), id, inner, column, &sum);
#if defined(IDENTITY_BITS) && !DROPS
            bool found = add(true, OR_IDENTITY(seen, sums[column]), true, sum, &sum);
#else
            bool found = add(seen && (!DROPS || live[column]), sums[column], has_term, sum, &sum);
#endif
            if (DROPS) live[column] = found;
            sums[column] = sum;
            touched[column / 64] = word | 1ul << column % 64;
            list[count] = column;
            count += !seen;
        }
    }
    if (!DROPS) return count;
    ulong kept = 0;
    for (ulong i = 0; i < count; i++) {
        uint column = list[kept] = list[i];
        touched[column / 64] ^= (ulong)!live[column] << column % 64;
        kept += live[column];
    }
    return kept;
}

// Lists the positions of a word's bits, four at a time so that their number is seldom guessed
// wrong. It may write four more than it counts.
INLINE uint list_bits(uint word, ulong bits, global uint *out) {
    uint count = popcount(bits), i = 0;
    do {
#pragma unroll
        for (uint step = 0; step < 4; step++, i++, bits &= bits - 1)
            out[i] = word * 64 + lowest_bit(bits);
    } while (i < count);
    return count;
}

// Both of these write a row in order, and clear its bits.
INLINE void write_by_rank(ulong count, global const Sum *sums, global const uint *list,
                          global ulong *touched, global uint *indices, global Sum *values) {
    for (ulong block = 0; block < count; block += 16) {
        uint16 columns = vload16(0, list + block);
        int16 below = 0;
        for (ulong i = 0; i < count; i++) below -= columns > list[i];
        int ranks[16];
        vstore16(below, 0, ranks);
        for (ulong i = 0; i < min(count - block, 16ul); i++) {
            uint column = list[block + i];
            indices[ranks[i]] = column;
            values[ranks[i]] = sums[column];
            touched[column / 64] = 0;
        }
    }
}

INLINE void write_by_bits(ulong count, ulong words, global const Sum *sums, global uint *list,
                          global ulong *touched, global ulong *summary, global uint *indices,
                          global Sum *values) {
    // The words that have bits: from a second level of bits if they are few, else by looking.
    ulong occupied = 0;
    if (count < words / 2) {
        for (ulong i = 0; i < count; i++) summary[list[i] / 4096] |= 1ul << list[i] / 64 % 64;
        for (ulong top = 0; top <= (words - 1) / 64; top++) {
            occupied += list_bits(top, summary[top], list + occupied);
            summary[top] = 0;
        }
    } else {
        for (ulong word = 0; word < words; word++) {
            list[occupied] = word;
            occupied += touched[word] != 0;
        }
    }
    // Listing may write a few entries too many, so it goes to the unused part of `list`.
    global uint *ordered = list + words;
    for (ulong i = 0, to = 0; i < occupied; i++) {
        to += list_bits(list[i], touched[list[i]], ordered + to);
        touched[list[i]] = 0;
    }
    for (ulong i = 0; i < count; i++) {
        indices[i] = ordered[i];
        values[i] = sums[ordered[i]];
    }
}

// With no `out_indices`, it only leaves each row's count in `out_offsets`.
KERNEL fill_rows(FACTOR_PARAMS, CLAIM_PARAMS, SCRATCH_PARAMS, global uint *out_offsets,
                 global uint *out_indices, global Sum *out_values, CLOSURE_PARAMS) {
    global Sum *sums = all_sums + GROUP * words * 64;
    global uchar *live = all_live + GROUP * words * 64;
    global uint *list = all_lists + GROUP * (words * 65 + 16);
    global ulong *touched = all_bits + GROUP * words * 3;
    global ulong *blocked = touched + words, *summary = blocked + words;
    for (ulong word = 0; word < words * 3; word++) touched[word] = 0;

    FOR_EACH_CLAIMED(row, a) {
        if (MASKED) flip_blocked(blocked, ID_OF(a, row), MASK_ARGS);
        ulong count =
            add_up_row(row, sums, live, list, touched, blocked, FACTOR_ARGS, CLOSURE_ARGS);
        if (MASKED) flip_blocked(blocked, ID_OF(a, row), MASK_ARGS);

        if (DROPS && !out_indices) {
            for (ulong i = 0; i < count; i++) touched[list[i] / 64] = 0;
            out_offsets[row] = count;
            continue;
        }
        global uint *indices = out_indices + out_offsets[row];
        global Sum *values = out_values + out_offsets[row];
        if (count <= RANKED_ROW) write_by_rank(count, sums, list, touched, indices, values);
        else write_by_bits(count, words, sums, list, touched, summary, indices, values);
    }
}
