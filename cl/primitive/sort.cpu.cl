// Each work-item counts in an array of its own, which stays in the first-level cache.

enum { DIGIT_BITS = 11 };

INLINE void count_share(uint counts[], global const uint *keys, uint count, uint shift, uint digits) {
    for (uint digit = 0; digit < digits; digit++) counts[digit] = 0;
    FOR_EACH(i, count) counts[keys[i] >> shift & (digits - 1)]++;
}

KERNEL count_digits(global const uint *keys, uint count, uint shift, uint digits,
                    global uint *places) {
    uint counts[DIGITS];
    count_share(counts, keys, count, shift, digits);
    for (uint digit = 0; digit < digits; digit++) places[digit * GROUPS + GROUP] = counts[digit];
}

// A work-item that is alone finds its places itself.
KERNEL place_by_digit(global const uint *keys, global const uint *optional order, uint count,
                      uint shift, uint digits, global const uint *places, global uint *out_keys,
                      global uint *out_order) {
    uint next[DIGITS];
    if (GROUPS == 1) count_share(next, keys, count, shift, digits);
    for (uint digit = 0, before = 0; digit < digits; digit++)
        next[digit] = GROUPS == 1 ? group_scan(next[digit], &before, 0) : places[digit * GROUPS + GROUP];
    FOR_EACH(i, count) {
        uint key = keys[i];
        uint to = next[key >> shift & (digits - 1)]++;
        out_keys[to] = key;
        out_order[to] = order ? order[i] : i;
    }
}
