// A task has a work-item for each column.
// A narrow grid has tiers of work-items on consecutive rows, so that loads coalesce at any width.
// Many short single columns split a work-group into teams, each with a task of its own.

// Where the terms must stay in order, a tier takes this many rows between two merges.
#define ORDERED_RUN 8
// This many terms are read before any is added, so that their loads overlap.
#define AHEAD 4
// The fewest rows that repay a tier's merging. A small team's loads would scatter, so it asks less.
#define TIER_ROWS(tiers) ((tiers) > 32 ? 64 : AHEAD)

KERNEL fold_grid(Grid grid, Bool in_order, Terms terms, Parts restrict parts, Status status,
                 Closures closures) {
    GROUP_SCRATCH;
    TIER_SCRATCH;
    const uint slabs = grid.slabs, height = grid.height, width = grid.width;
    const uint columns = min(width, (uint)GROUP_SIZE);
    const uint bands = (width - 1) / columns + 1, tasks = bands * parts.count * slabs;
    uint tiers = GROUP_SIZE / columns, teams = 1;
    while (width == 1 && !in_order && tiers > 1 && tasks / (2 * teams) >= GROUPS &&
           height / parts.count < tiers * TIER_ROWS(tiers)) {
        tiers /= 2;
        teams *= 2;
    }
    const uint team = LANE / (GROUP_SIZE / teams), tier = LANE % (GROUP_SIZE / teams) / columns;
    // Otherwise each task is a single round, so that all teams reach the same barriers.
    const bool takes_runs = in_order && tiers > 1;
    const ulong round_rows = takes_runs ? tiers * ORDERED_RUN : height;
    const uint skipped = takes_runs ? tier * ORDERED_RUN : tier, step = takes_runs ? 1 : tiers;

    uint count = 0;
    for (ulong first = GROUP * teams; first < tasks; first += GROUPS * teams) {
        uint task = min(first + team, (ulong)tasks - 1);
        ulong column = (ulong)(task % bands) * columns + LANE % columns;
        ulong part = task / bands % parts.count, slab = task / bands / parts.count;
        ulong bottom = PART_BEGIN(height, part + 1);
        bool is_active = first + team < tasks && column < width && tier < tiers, has_total = false;
        Sum total = {0};

        for (ulong top = PART_BEGIN(height, part); top < bottom; top += round_rows) {
            ulong end = !is_active ? 0 : takes_runs ? top + skipped + ORDERED_RUN : bottom;
            end = min(end, bottom);
            Sum sum = total, next[AHEAD];
            bool found = tier == 0 && has_total, has_next[AHEAD];
            for (ulong row = top + skipped; row < end; row += AHEAD * step) {
                // Past the end, a term is read again and ignored, which needs no branch.
                for (uint i = 0; i < AHEAD; i++) {
                    bool is_within = row + i * step < end;
                    ulong at = is_within ? row + i * step : row;
                    ulong k = (slab * height + at) * width + column;
                    has_next[i] = TERM_IN_GRID(slab, k, at, next + i) && is_within;
                }
                for (uint i = 0; i < AHEAD; i++)
                    found = add(found, sum, has_next[i], next[i], &sum);
            }
            has_total = merge_tiers(found, &sum, columns, tier, tiers, TIER_ARGS, closures);
            total = sum;
        }
        if (is_active && tier == 0) {
            PART_SUMS(part)[slab * width + column] = total;
            if (PARTS_HAVE_GAPS) PART_PRESENT(part)[slab * width + column] = has_total;
            if (parts.count == 1) finish_sum(has_total, total, parts, closures);
            count += has_total;
        }
    }
    report_count(status, parts.count == 1 ? count : 0, group_scratch);
}
