// The pairs of a scatter: slot k has one if both its index and its value are present.

#define PAIR_PARAMS                                                            \
    uint count, global const uchar *index_present, global const uint *indices, \
        global const uchar *value_present

// Gives `check`, which fails on an index out of range, the greatest that each work-item meets.
KERNEL check_pairs(PAIR_PARAMS, CLOSURE_PARAMS) {
    ulong end = 0;
    if (index_present || value_present) {
        global const uchar *left = index_present ? index_present : value_present;
        global const uchar *right = value_present ? value_present : index_present;
        FOR_EACH(k, count) end = max(end, (left[k] & right[k]) * (indices[k] + 1ul));
    } else {
        uint greatest = 0;
        FOR_EACH(k, count) greatest = max(greatest, indices[k]);
        end = greatest + 1ul;
    }
    if (end > 0) check((uint)(end - 1));
}

// Keys to sort by. A slot with no pair joins the run of `spare_key`, to which it adds nothing.
KERNEL list_keys(PAIR_PARAMS, uint spare_key, global uint *keys, global uchar *present) {
    FOR_EACH(k, count) {
        bool has_pair = (!index_present || index_present[k]) &&
                        (!value_present || value_present[k]);
        keys[k] = has_pair ? indices[k] : spare_key;
        present[k] = has_pair;
    }
}
