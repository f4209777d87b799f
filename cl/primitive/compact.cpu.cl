// Every cell is written and only present ones advance, so nothing branches.

KERNEL compact(Cells_Value cells, global const uint *optional labels,
               global const uint *share_counts, Entries_Value out) {
    ulong to = sum_of_earlier_groups(share_counts, 0);
    ulong stop = GROUP == GROUPS - 1 ? out.count : to + share_counts[GROUP];
    for (ulong i = share_begin(cells.len, GROUP); to < stop;) {
        if (i + 8 <= cells.len && *(global const ulong *)(cells.present + i) == 0) {
            i += 8;
            continue;
        }
        for (ulong block_end = i + 8; i < block_end && to < stop; i++) {
            out.indices[to] = labels ? labels[i] : i;
            if (Value_STORED) out.values[to] = cells.values[i];
            to += cells.present[i];
        }
    }
}
