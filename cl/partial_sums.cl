// Sums that are computed in parts, each with a cell for every sum. The first part is the result's
// own arrays, and merge_parts.cl adds the others to it in their order. Without gaps there are no
// flags.

#define PARTS_PARAMS                                                                   \
    global uchar *restrict out_present, global Sum *restrict out_sums, uint parts,     \
        ulong part_stride, global uchar *restrict later_present, global Sum *restrict later_sums
#define PART_PRESENT(part) ((part) ? later_present + ((part) - 1) * part_stride : out_present)
#define PART_SUMS(part) ((part) ? later_sums + ((part) - 1) * part_stride : out_sums)

// The term of cell k, which is in `row` of grid `slab`. Terms may define this, and that narrow
// rows are not to be stacked side by side.
#ifndef TERM_IN_GRID
#define TERM_IN_GRID(slab, k, row, out) term(k, row, out, TERM_ARGS, CLOSURE_ARGS)
#define STACKS 1
#endif

// Where the `share`-th of `shares` equal shares of `count` begins.
INLINE ulong equal_share(ulong count, ulong share, uint shares) { return count * share / shares; }
