// Counting in A·B, whose totals need 64 bits though each row's fits in 32.

// Adds every work-item's part. The work-group sums them in digits that cannot overflow, and
// OpenCL 1.2 has no 64-bit atomics, so the low word carries into the high one.
INLINE void add_to_total(global uint *total, ulong part, local uint *scratch) {
    ulong amount = 0;
    for (uint shift = 0; shift < 64; shift += 16)
        amount += (ulong)group_sum(part >> shift & 0xffff, scratch) << shift;
    if (LANE > 0 || amount == 0) return;
    uint low = amount, before = atomic_add(total, low);
    uint high = (amount >> 32) + (before + low < before);
    if (high > 0) atomic_add(total + 1, high);
}

KERNEL total_counts(global const uint *counts, uint rows, global uint *total) {
    GROUP_SCRATCH;
    ulong sum = 0;
    FOR_EACH(row, rows) sum += counts[row];
    add_to_total(total, sum, group_scratch);
}

// A row of A·B has at least the entries of the longest row of B that it meets.
KERNEL total_longest_met(FACTOR_PARAMS, global uint *total) {
    GROUP_SCRATCH;
    ulong sum = 0;
    FOR_EACH(row, a_lines) {
        uint longest = 0;
        for (uint k = a_offsets[row]; k < a_offsets[row + 1]; k++) {
            uint2 met = EXTENT(b, a_indices[k]);
            longest = max(longest, met.y - met.x);
        }
        sum += longest;
    }
    add_to_total(total, sum, group_scratch);
}

// The steps of A's `count` entries from `first` on, within the columns [low, high).
// With `products`, only rows that have more than `tile` take any.
KERNEL measure_steps(FACTOR_PARAMS, global const uint *products, uint tile, uint first, uint count,
                     uint low, uint high, global uint *starts, global uint *lengths) {
    uint row = 0;
    FOR_EACH(i, count) {
        row = line_of(a_offsets, row, a_lines, first + i);
        uint2 steps = EXTENT(b, a_indices[first + i]), masked = mask_row(ID_OF(a, row), MASK_ARGS);
        global const uint *columns = b_indices;
        if (steps_through_mask(steps, masked, mask_negated)) {
            steps = masked;
            columns = mask_indices;
        }
        if (products && products[row] <= tile) steps.y = steps.x;
        if (low > 0) steps.x = lower_bound(columns, steps.x, steps.y, low);
        if (high < NOWHERE) steps.y = lower_bound(columns, steps.x, steps.y, high);
        starts[i] = steps.x;
        lengths[i] = steps.y - steps.x;
    }
}

// `entry_offsets` numbers the products of A's entries modulo 2^32, which is exact within a row,
// as a row meets no entry of B twice. A row of up to `tile` products is in the bin of the next
// power of two; any other is in bin 0. `summary` is the total of the heavier rows, then
// each bin's size.
KERNEL survey_rows(OUTLINE_PARAMS, global const uint *entry_offsets, uint tile,
                   global uint *products, global uint *bins, global uint *summary) {
    GROUP_SCRATCH;
    local uint sizes[BINS];
    for (uint bin = LANE; bin < BINS; bin += GROUP_SIZE) sizes[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong heavy = 0;
    FOR_EACH(row, lines) {
        uint count = entry_offsets[offsets[row + 1]] - entry_offsets[offsets[row]];
        uint bin = count == 0 || count > tile ? 0 : 32 - clz(max(count, 2u) - 1);
        products[row] = count;
        bins[row] = bin;
        atomic_inc(sizes + bin);
        heavy += count > tile ? count : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = LANE; bin < BINS; bin += GROUP_SIZE) atomic_add(summary + 2 + bin, sizes[bin]);
    add_to_total(summary, heavy, group_scratch);
}

// The load of a heavy row is its products in whole `unit`s, rounded up.
KERNEL weigh_rows(global const uint *products, uint rows, uint tile, uint unit,
                  global uint *loads) {
    FOR_EACH(row, rows) loads[row] = products[row] > tile ? (products[row] - 1) / unit + 1 : 0;
}

// Cuts the rows into batches of one heavy row, or of as many as have a load within `limit`.
// Each takes two searches, and is five words: its rows, its entries and its load.
KERNEL cut_batches(OUTLINE_PARAMS, global const uint *load_before, uint limit, global uint *cuts) {
    if (LANE > 0) return;
    for (uint end = 0; load_before[end] < load_before[lines]; cuts += 5) {
        uint before = load_before[end], first = line_of(load_before, end, lines, before);
        if (load_before[lines] - before <= limit) end = lines;
        else end = max(first + 1, line_of(load_before, first, lines, before + limit));
        vstore4((uint4)(first, end, offsets[first], offsets[end]), 0, cuts);
        cuts[4] = load_before[end] - before;
    }
}
