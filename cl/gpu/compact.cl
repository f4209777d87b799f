// Cells to entries. A scan over each round's flags gives every present cell its place.

KERNEL compact(uint len, uint count, global const uchar *present, global const Value *values,
               global const uint *labels, global const uint *share_counts,
               global uint *out_indices, global Value *out_values) {
    GROUP_SCRATCH;
    uint running = sum_of_earlier_groups(share_counts, group_scratch);
    FOR_EACH_TOGETHER(i, len) {
        bool keep = IN_SHARE(i) && present[i];
        uint to = group_scan(keep, &running, group_scratch);
        if (keep) {
            out_indices[to] = labels ? labels[i] : i;
            if (Value_STORED) out_values[to] = values[i];
        }
    }
}
