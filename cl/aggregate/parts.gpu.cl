// Adds the later parts to the first, and counts the sums. A work-group stands in tiers of
// `columns` work-items: neighbours read neighbouring sums, and each tier takes a run of the parts.

#define TIER_SCRATCH                 \
    local Sum tier_sums[GROUP_SIZE]; \
    local uchar tier_present[GROUP_SIZE]
#define TIER_ARGS tier_sums, tier_present

// Leaves the first tier with the sum of all tiers, in their order. Every work-item must call it.
INLINE bool merge_tiers(bool found, Sum *sum, uint columns, uint tier, uint tiers, local Sum *sums,
                        local uchar *present, Closures closures) {
    for (uint reach = 1; reach < tiers; reach *= 2) {
        sums[LANE] = *sum;
        present[LANE] = found;
        SYNC();
        uint below = LANE + reach * columns;
        if ((tier & (2 * reach - 1)) == 0 && tier + reach < tiers)
            found = add(found, *sum, present[below], sums[below], sum);
        SYNC();
    }
    return found;
}

KERNEL merge_parts(Parts restrict parts, Status status, Closures closures) {
    GROUP_SCRATCH;
    TIER_SCRATCH;
    const uint len = parts.first.len;
    uint columns = GROUP_SIZE, count = 0;
    // Each tier has a part, so the first part is read by the tier that overwrites it.
    while (columns > min(len, 8u) && GROUP_SIZE / columns * 8 < parts.count) columns /= 2;
    const uint tier = LANE / columns, tiers = GROUP_SIZE / columns;

    for (ulong left = (ulong)GROUP * columns; left < len; left += (ulong)GROUPS * columns) {
        ulong i = left + LANE % columns;
        uint end = i < len ? equal_share(parts.count, tier + 1, tiers) : 0;
        Sum sum = {0};
        bool found = false;
        for (uint part = equal_share(parts.count, tier, tiers); part < end; part++)
            found = add(found, sum, !PARTS_HAVE_GAPS || PART_PRESENT(part)[i],
                        PART_SUMS(part)[i], &sum);
        found = merge_tiers(found, &sum, columns, tier, tiers, TIER_ARGS, closures);
        if (tier == 0 && i < len) {
            parts.first.values[i] = sum;
            if (PARTS_HAVE_GAPS) parts.first.present[i] = found;
            finish_sum(found, sum, parts, closures);
            count += found;
        }
    }
    report_count(status, count, group_scratch);
}
