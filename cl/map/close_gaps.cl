// Moves the entries that each share of a merge wrote up against those of the share before.

#include "map/share"
extern Values Value;

KERNEL close_gaps(global const Share *shares, Entries_Value restrict spaced,
                  global uint *optional restrict offsets, Entries_Value restrict out) {
    GROUP_SCRATCH;
    uint earlier = 0;
    for (uint group = LANE; group < GROUP; group += GROUP_SIZE) earlier += shares[group].count;
    const Share share = shares[GROUP];
    const ulong to = group_sum(earlier, group_scratch), from = share.start, count = share.count;
    for (ulong k = LANE; k < count; k += GROUP_SIZE) out.indices[to + k] = spaced.indices[from + k];
    for (ulong k = LANE; k < count; k += GROUP_SIZE) out.values[to + k] = spaced.values[from + k];
    for (ulong line = (ulong)share.first_line + LANE; offsets && line < share.end_line; line += GROUP_SIZE)
        offsets[line + 1] -= from - to;
}
