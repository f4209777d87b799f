// target[indices[k]] = combine(target[indices[k]], values[k]) in rising k, in place. Reports how
// many cells became present.
//
// Each work-item owns a range of the target, so none needs an atomic or a copy. It finds its own
// among 64 pairs at a time with vector instructions, and then visits only those.

// A bit for each of 32 indices, set if it lies in the `span` that begins at `low`.
INLINE uint range_bits(global const uint *indices, uint low, uint span) {
    uint bits = 0;
    for (uint j = 0; j < 32; j++) bits |= (uint)(indices[j] - low < span) << j;
    return bits;
}

// A bit for each of 64 flags. The product gathers the low bit of each byte in the top byte.
INLINE ulong flag_bits(global const uchar *flags) {
    ulong bits = 0;
    for (uint i = 0; i < 8; i++)
        bits |= (((global const ulong *)flags)[i] * 0x0102040810204080) >> 56 << 8 * i;
    return bits;
}

KERNEL scatter(uint count, global const uchar *restrict index_present,
               global const uint *restrict indices, global const uchar *restrict value_present,
               global const Term *restrict values, uint len, global uchar *restrict present,
               global Term *restrict target, global uint *status, CLOSURE_PARAMS) {
    uint low = share_begin(len, GROUP), span = share_begin(len, GROUP + 1) - low, added = 0;
    for (ulong block = 0; block < count; block += 64) {
        ulong own = 0;
        if (block + 64 <= count) {
            own = upsample(range_bits(indices + block + 32, low, span),
                           range_bits(indices + block, low, span));
            if (index_present) own &= flag_bits(index_present + block);
            if (value_present) own &= flag_bits(value_present + block);
        } else {
            for (ulong k = block; k < count; k++) {
                bool has_pair = (!index_present || index_present[k]) &&
                                (!value_present || value_present[k]);
                own |= (ulong)(has_pair && indices[k] - low < span) << (k - block);
            }
        }
        for (; own; own &= own - 1) {
            ulong k = block + lowest_bit(own);
            uint index = indices[k];
            Term value = read_Term(values, k), combined = combine(target[index], value);
            bool had = !present || present[index];
            target[index] = had ? combined : value;
            if (present) present[index] = 1;
            added += !had;
        }
    }
    report_count(status, added, 0);
}
