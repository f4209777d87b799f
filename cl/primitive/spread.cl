// Entries to cells. Each work-group clears its share of the cells, then sets its entries.

extern Values Value;

KERNEL spread(Entries_Value entries, Cells_Value out) {
    const Value zero = {0};
    FOR_EACH(i, out.len) {
        out.present[i] = 0;
        if (Value_STORED) out.values[i] = zero;
    }
    SYNC_GLOBAL();
    uint begin = lower_bound(entries.indices, 0, entries.count, share_begin(out.len, GROUP));
    uint end = lower_bound(entries.indices, begin, entries.count, share_begin(out.len, GROUP + 1));
    for (ulong k = (ulong)begin + LANE; k < end; k += GROUP_SIZE) {
        out.present[entries.indices[k]] = 1;
        if (Value_STORED) out.values[entries.indices[k]] = entries.values[k];
    }
}
