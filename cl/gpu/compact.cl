// Cells to entries, a tile at a time. One scan over eight flags for each work-item lists the
// tile's present cells, which then leave side by side.

#define TILE (8 * GROUP_SIZE)

KERNEL compact(uint len, uint count, global const uchar *present, global const Value *values,
               global const uint *labels, global const uint *share_counts,
               global uint *restrict out_indices, global Value *restrict out_values) {
    GROUP_SCRATCH;
    local ushort kept[TILE];
    uint to = sum_of_earlier_groups(share_counts, group_scratch);
    ulong end = share_begin(len, GROUP + 1);
    for (ulong base = share_begin(len, GROUP); base < end; base += TILE) {
        ulong flags = eight_flags(present, base + 8 * LANE, end);
        uint total = 0, rank = group_scan(popcount(flags), &total, group_scratch);
        for (uint i = 0; i < 8; i++)
            if (flags >> 8 * i & 1) kept[rank++] = 8 * LANE + i;
        SYNC();
        for (uint k = LANE; k < total; k += GROUP_SIZE) {
            uint from = base + kept[k];
            out_indices[to + k] = labels ? labels[from] : from;
            if (Value_STORED) out_values[to + k] = values[from];
        }
        to += total;
    }
}
