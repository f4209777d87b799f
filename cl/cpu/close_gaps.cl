// Moves the entries that each share of `merge` wrote up against those of the share before.

KERNEL close_gaps(global const uint4 *shares, global const uint *restrict indices,
                  global const Value *restrict values, global uint *restrict offsets,
                  global uint *restrict out_indices, global Value *restrict out_values) {
    ulong to = 0;
    for (uint group = 0; group < GROUP; group++) to += shares[group].w;
    uint4 share = shares[GROUP];
    ulong from = share.z, count = share.w;
    for (ulong k = 0; k < count; k++) out_indices[to + k] = indices[from + k];
    for (ulong k = 0; k < count; k++) out_values[to + k] = values[from + k];
    if (offsets) {
        for (ulong line = share.x; line < share.y; line++) offsets[line + 1] -= from - to;
    }
}
