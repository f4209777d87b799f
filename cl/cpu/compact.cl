// Cells to entries. Every cell is written and only present ones advance, so nothing branches.

KERNEL compact(uint len, uint count, global const uchar *present, global const Value *values,
               global const uint *labels, global const uint *share_counts,
               global uint *out_indices, global Value *out_values) {
    ulong to = sum_of_earlier_groups(share_counts, 0);
    ulong stop = GROUP == GROUPS - 1 ? count : to + share_counts[GROUP];
    for (ulong i = share_begin(len, GROUP); to < stop;) {
        if (i + 8 <= len && *(global const ulong *)(present + i) == 0) {
            i += 8;
            continue;
        }
        for (ulong block_end = i + 8; i < block_end && to < stop; i++) {
            out_indices[to] = labels ? labels[i] : i;
            if (Value_STORED) out_values[to] = values[i];
            to += present[i];
        }
    }
}
