// target[indices[k]] = combine(target[indices[k]], values[k]) in rising k, in place. Reports how
// many cells became present.
//
// Each work-item owns a range of the target, so none needs an atomic or a copy. It finds its own
// among 64 pairs at a time with vector instructions, and then visits only those.

#include "indexing/pairs"
#include "primitive/flags"
extern Values Term;
extern Closure combine;

// A bit for each of 32 indices, set if it lies in the `span` that begins at `low`.
INLINE uint range_bits(global const uint *indices, uint low, uint span) {
    uint bits = 0;
    for (uint j = 0; j < 32; j++) bits |= (uint)(indices[j] - low < span) << j;
    return bits;
}

KERNEL scatter(Pairs restrict pairs, Cells_Term restrict terms, Cells_Term restrict target,
               Status status, Closures closures) {
    global const uint *indices = pairs.indices.values;
    const uint count = pairs.indices.len, low = share_begin(target.len, GROUP);
    uint span = share_begin(target.len, GROUP + 1) - low, added = 0;
    for (ulong block = 0; block < count; block += 64) {
        ulong own = 0;
        if (block + 64 <= count) {
            own = upsample(range_bits(indices + block + 32, low, span),
                           range_bits(indices + block, low, span));
            if (pairs.indices.present) own &= flag_bits(pairs.indices.present + block);
            if (pairs.value_present) own &= flag_bits(pairs.value_present + block);
        } else {
            for (ulong k = block; k < count; k++)
                own |= (ulong)(has_pair(pairs, k) && indices[k] - low < span) << (k - block);
        }
        for (; own; own &= own - 1) {
            ulong k = block + lowest_bit(own);
            uint index = indices[k];
            Term value = read_Term(terms, k), combined = combine(target.values[index], value);
            bool had = !target.present || target.present[index];
            target.values[index] = had ? combined : value;
            if (target.present) target.present[index] = 1;
            added += !had;
        }
    }
    report_count(status, added, 0);
}
