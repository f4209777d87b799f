// target[indices[k]] = combine(target[indices[k]], values[k]) in rising k, in place. Reports how
// many cells became present.
//
// Each work-item owns a range of the target, so none needs an atomic or a copy. It picks its own
// pairs out of each block with no branch, and then applies them.

#define BLOCK 1024

KERNEL scatter(uint count, global const uchar *restrict index_present,
               global const uint *restrict indices, global const uchar *restrict value_present,
               global const Term *restrict values, uint len, global uchar *restrict present,
               global Term *restrict target, global uint *status, CLOSURE_PARAMS) {
    uint low = share_begin(len, GROUP), span = share_begin(len, GROUP + 1) - low, added = 0;
    for (ulong block = 0; block < count; block += BLOCK) {
        uint own[BLOCK];
        ulong owned = 0, end = min(block + BLOCK, (ulong)count);
        for (ulong k = block; k < end; k++) {
            own[owned] = k;
            owned += (indices[k] - low < span) & (index_present ? index_present[k] : 1) &
                     (value_present ? value_present[k] : 1);
        }
        for (ulong i = 0; i < owned; i++) {
            uint index = indices[own[i]];
            Term value = read_Term(values, own[i]);
            bool had = !present || present[index];
            Term combined = combine(target[index], value);
            target[index] = had ? combined : value;
            if (present) present[index] = 1;
            added += !had;
        }
    }
    report_count(status, added, 0);
}
