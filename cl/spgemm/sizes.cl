// Counting in A·B, whose totals need 64 bits though each row's fits in 32.

#include "spgemm/steps"
// One for each power of two up to the largest tile, one for the rows that a work-group accumulates,
// and bin 0 for all others.
enum { BINS = 16, ACCUMULATED_BIN = 15, FIRST_BIN = 2 };

// Adds every work-item's part. The work-group sums them in digits that cannot overflow, and
// OpenCL 1.2 has no 64-bit atomics, so the low word carries into the high one.
INLINE void add_to_total(global ulong *words, ulong part, local uint *scratch) {
    global uint *total = (global uint *)words;
    ulong amount = 0;
    for (uint shift = 0; shift < 64; shift += 16)
        amount += (ulong)group_sum(part >> shift & 0xffff, scratch) << shift;
    if (LANE > 0 || amount == 0) return;
    uint low = amount, before = atomic_add(total, low);
    uint high = (amount >> 32) + (before + low < before);
    if (high > 0) atomic_add(total + 1, high);
}

KERNEL total_counts(global const uint *counts, uint rows, global ulong *total) {
    GROUP_SCRATCH;
    ulong sum = 0;
    FOR_EACH(row, rows) sum += counts[row];
    add_to_total(total, sum, group_scratch);
}

// A row of A·B has at least the entries of the longest row of B that it meets.
KERNEL total_longest_met(Lines_uchar a, Lines_uchar b, global ulong *total) {
    GROUP_SCRATCH;
    ulong sum = 0;
    FOR_EACH(row, a.lines) {
        uint longest = 0;
        for (uint k = a.offsets[row]; k < a.offsets[row + 1]; k++) {
            uint2 met = EXTENT(b, a.indices[k]);
            longest = max(longest, met.y - met.x);
        }
        sum += longest;
    }
    add_to_total(total, sum, group_scratch);
}

// The steps of A's entries from `first` on, within the columns [low, high).
// With `products`, only rows that have more than `binned` take any.
KERNEL measure_steps(Lines_uchar a, Lines_uchar b, Filter mask,
                     global const uint *optional products, uint binned, uint first, uint low,
                     uint high, Selection out) {
    uint row = 0;
    FOR_EACH(i, out.lines) {
        row = line_of(a.offsets, row, a.lines, first + i);
        uint2 steps = EXTENT(b, a.indices[first + i]), masked = filter_row(mask, ID_OF(a, row));
        global const uint *columns = b.indices;
        if (steps_through_mask(steps, masked, mask)) {
            steps = masked;
            columns = mask.indices;
        }
        if (products && products[row] <= binned) steps.y = steps.x;
        if (low > 0) steps.x = lower_bound(columns, steps.x, steps.y, low);
        if (high < NOWHERE) steps.y = lower_bound(columns, steps.x, steps.y, high);
        out.starts[i] = steps.x;
        out.offsets[i] = steps.y - steps.x;
    }
}

// `entry_offsets` numbers the products of A's entries modulo 2^32, which is exact within a row,
// as a row meets no entry of B twice. A row of up to `tile` products is in the bin of the next
// power of two. The `summary` has the total of the rows with more than `binned`, and from FIRST_BIN
// on the size of each bin.
KERNEL survey_rows(Outline rows, global const uint *entry_offsets, uint tile, uint binned,
                   global uint *products, global uint *bins, global uint *summary) {
    GROUP_SCRATCH;
    local uint sizes[BINS];
    for (uint bin = LANE; bin < BINS; bin += GROUP_SIZE) sizes[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong heavy = 0;
    FOR_EACH(row, rows.lines) {
        uint count = entry_offsets[rows.offsets[row + 1]] - entry_offsets[rows.offsets[row]];
        uint bin = count > tile ? ACCUMULATED_BIN : 32 - clz(max(count, 2u) - 1);
        if (count == 0 || count > binned) bin = 0;
        products[row] = count;
        bins[row] = bin;
        atomic_inc(sizes + bin);
        heavy += count > binned ? count : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = LANE; bin < BINS; bin += GROUP_SIZE)
        atomic_add(summary + FIRST_BIN + bin, sizes[bin]);
    add_to_total((global ulong *)summary, heavy, group_scratch);
}

// The load of a heavy row is its products in whole `unit`s, rounded up.
KERNEL weigh_rows(global const uint *products, uint rows, uint binned, uint unit,
                  global uint *loads) {
    FOR_EACH(row, rows) loads[row] = products[row] > binned ? (products[row] - 1) / unit + 1 : 0;
}

typedef struct {
    uint first_row, end_row, first_entry, end_entry, load;
} Cut;

// Cuts the rows into batches of one heavy row, or of as many as have a load within `limit`.
KERNEL cut_batches(Outline rows, global const uint *load_before, uint limit, global Cut *cuts) {
    if (LANE > 0) return;
    for (uint end = 0; load_before[end] < load_before[rows.lines]; cuts++) {
        uint before = load_before[end], first = line_of(load_before, end, rows.lines, before);
        if (load_before[rows.lines] - before <= limit) end = rows.lines;
        else end = max(first + 1, line_of(load_before, first, rows.lines, before + limit));
        uint load = load_before[end] - before;
        *cuts = (Cut){first, end, rows.offsets[first], rows.offsets[end], load};
    }
}
