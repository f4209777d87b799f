// Sums down the columns of `slabs` dense grids, each `height` by `width` and stored by rows.
// A task is one part's block of rows within a band of columns, with a work-item for each column.
// A narrow grid has tiers of work-items on consecutive rows, so that loads coalesce at any width.

// Where the terms must stay in order, a tier takes this many rows between two merges.
#define ORDERED_RUN 8

KERNEL fold_grid(uint slabs, uint height, uint width, uint in_order, TERM_PARAMS, PARTS_PARAMS,
                 global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    TIER_SCRATCH;
    const uint columns = min(width, (uint)GROUP_SIZE);
    const uint tier = LANE / columns, tiers = GROUP_SIZE / columns;
    const bool takes_runs = in_order && tiers > 1;
    const ulong round_rows = takes_runs ? tiers * ORDERED_RUN : height;
    const uint skipped = takes_runs ? tier * ORDERED_RUN : tier, step = takes_runs ? 1 : tiers;

    const ulong bands = ((ulong)width + columns - 1) / columns;
    uint count = 0;
    for (ulong task = GROUP; task < bands * parts * slabs; task += GROUPS) {
        ulong column = task % bands * columns + LANE % columns;
        ulong part = task / bands % parts, slab = task / bands / parts;
        ulong bottom = equal_share(height, part + 1, parts);
        bool is_active = column < width && tier < tiers, has_total = false;
        Sum total = {0};

        for (ulong top = equal_share(height, part, parts); top < bottom; top += round_rows) {
            ulong row = top + skipped;
            ulong end = !is_active ? 0 : takes_runs ? min(row + ORDERED_RUN, bottom) : bottom;
            Sum sum = total, next;
            bool found = tier == 0 && has_total;
            for (; row < end; row += step) {
                ulong k = (slab * height + row) * width + column;
                bool has_next = TERM_IN_GRID(slab, k, row, &next);
                found = add(found, sum, has_next, next, &sum);
            }
            has_total = merge_tiers(found, &sum, columns, TIER_ARGS, CLOSURE_ARGS);
            total = sum;
        }
        if (is_active && tier == 0) {
            PART_SUMS(part)[slab * width + column] = total;
            if (HAS_GAPS) PART_PRESENT(part)[slab * width + column] = has_total;
            count += has_total;
        }
    }
    report_count(status, count, group_scratch);
}
