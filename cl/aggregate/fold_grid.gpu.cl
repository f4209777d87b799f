// A task has a work-item for each column.
// A narrow grid has tiers of work-items on consecutive rows, so that loads coalesce at any width.
// Many short single columns split a work-group into teams, each with a task of its own.

// Where the terms must stay in order, a tier takes this many rows between two merges.
#define ORDERED_RUN 8
// This many terms are read before any is added, so that their loads overlap.
#define AHEAD 4
// Each has a variable of its own, since Mesa's rusticl miscompiles a private array of structs.
// Past the end, a term is read again and ignored, which needs no branch.
#define READ_AHEAD(i)                                                                         \
    Sum next##i;                                                                              \
    ulong at##i = row + i * step < end ? row + i * step : row;                                \
    bool has##i = TERM_IN_GRID(slab, (slab * height + at##i) * width + column, at##i, &next##i) && \
                  row + i * step < end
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
            Sum sum = total;
            bool found = tier == 0 && has_total;
            for (ulong row = top + skipped; row < end; row += AHEAD * step) {
                READ_AHEAD(0);
                READ_AHEAD(1);
                READ_AHEAD(2);
                READ_AHEAD(3);
                found = add(found, sum, has0, next0, &sum);
                found = add(found, sum, has1, next1, &sum);
                found = add(found, sum, has2, next2, &sum);
                found = add(found, sum, has3, next3, &sum);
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
