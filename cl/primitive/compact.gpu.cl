// A tile at a time. One scan over eight flags for each work-item lists the
// tile's present cells, which then leave side by side.

#include "primitive/flags"

#define TILE (8 * GROUP_SIZE)

KERNEL compact(Cells_Value cells, global const uint *optional labels,
               global const uint *share_counts, Entries_Value restrict out) {
    GROUP_SCRATCH;
    local ushort kept[TILE];
    uint to = sum_of_earlier_groups(share_counts, group_scratch);
    ulong end = share_begin(cells.len, GROUP + 1);
    for (ulong base = share_begin(cells.len, GROUP); base < end; base += TILE) {
        ulong flags = eight_flags(cells.present, base + 8 * LANE, end);
        uint total = 0, rank = group_scan(popcount(flags), &total, group_scratch);
        for (uint i = 0; i < 8; i++)
            if (flags >> 8 * i & 1) kept[rank++] = 8 * LANE + i;
        SYNC();
        for (uint k = LANE; k < total; k += GROUP_SIZE) {
            uint from = base + kept[k];
            out.indices[to + k] = labels ? labels[from] : from;
            if (Value_STORED) out.values[to + k] = cells.values[from];
        }
        to += total;
    }
}
