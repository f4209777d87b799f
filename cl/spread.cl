// Entries to cells. Each work-group clears its share of the cells, then sets its entries.

KERNEL spread(uint count, global const uint *indices, global const Value *values, uint len,
              global uchar *out_present, global Value *out_values) {
    const Value zero = {0};
    FOR_EACH(i, len) {
        out_present[i] = 0;
        if (Value_STORED) out_values[i] = zero;
    }
    SYNC_GLOBAL();
    uint begin = lower_bound(indices, 0, count, share_begin(len, GROUP));
    uint end = lower_bound(indices, begin, count, share_begin(len, GROUP + 1));
    for (ulong k = (ulong)begin + LANE; k < end; k += GROUP_SIZE) {
        out_present[indices[k]] = 1;
        if (Value_STORED) out_values[indices[k]] = values[k];
    }
}
