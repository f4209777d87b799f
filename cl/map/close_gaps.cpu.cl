// Moves the entries that each share of a merge wrote up against those of the share before.

#include "map/share"
extern Values Value;

KERNEL close_gaps(global const Share *shares, Entries_Value restrict spaced,
                  global uint *optional restrict offsets, Entries_Value restrict out) {
    ulong to = 0;
    for (uint group = 0; group < GROUP; group++) to += shares[group].count;
    Share share = shares[GROUP];
    ulong from = share.start, count = share.count;
    for (ulong k = 0; k < count; k++) out.indices[to + k] = spaced.indices[from + k];
    for (ulong k = 0; k < count; k++) out.values[to + k] = spaced.values[from + k];
    if (!offsets) return;
    for (ulong line = share.first_line; line < share.end_line; line++)
        offsets[line + 1] -= from - to;
}
