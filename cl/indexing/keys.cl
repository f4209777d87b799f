// The indices of a scatter's pairs.

#include "indexing/pairs"
// Fails on an index out of range.
extern Closure check;

// Checks the greatest index that each work-item meets.
KERNEL check_pairs(Pairs pairs, Closures closures) {
    const Cells_uint indices = pairs.indices;
    ulong end = 0;
    if (indices.present || pairs.value_present) {
        global const uchar *left = indices.present ? indices.present : pairs.value_present;
        global const uchar *right = pairs.value_present ? pairs.value_present : left;
        FOR_EACH(k, indices.len) end = max(end, (left[k] & right[k]) * (indices.values[k] + 1ul));
    } else {
        uint greatest = 0;
        FOR_EACH(k, indices.len) greatest = max(greatest, indices.values[k]);
        end = greatest + 1ul;
    }
    if (end > 0) check((uint)(end - 1));
}

// Keys to sort by. A slot with no pair joins the run of `spare_key`, to which it adds nothing.
KERNEL list_keys(Pairs pairs, uint spare_key, global uint *keys, global uchar *present) {
    FOR_EACH(k, pairs.indices.len) {
        present[k] = has_pair(pairs, k);
        keys[k] = present[k] ? pairs.indices.values[k] : spare_key;
    }
}
