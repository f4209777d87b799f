// Each work-item counts in an array of its own, which stays in the first-level cache.

enum { DIGIT_BITS = 11 };

INLINE void count_share(uint counts[], global const uint *keys, uint count, uint shift, uint digits) {
    for (uint digit = 0; digit < digits; digit++) counts[digit] = 0;
    FOR_EACH(i, count) counts[DIGIT_OF(keys[i])]++;
}

KERNEL count_digits(global const uint *keys, uint count, uint shift, uint digits,
                    global uint *places) {
    uint counts[DIGITS];
    count_share(counts, keys, count, shift, digits);
    for (uint digit = 0; digit < digits; digit++) places[digit * GROUPS + GROUP] = counts[digit];
}

KERNEL place_by_digit(global const uint *keys, global const uint *optional order, uint count,
                      uint shift, uint digits, uint passes, global const uint *places, Keyed out,
                      Keyed spare) {
    uint next[DIGITS];
    FOR_EACH_PASS(left) {
        if (GROUPS == 1) count_share(next, keys, count, shift, digits);
        for (uint digit = 0, before = 0; digit < digits; digit++)
            next[digit] = group_scan(GROUPS == 1 ? next[digit] : TOTAL_OF(digit), &before, 0) + EARLIER_OF(digit);
        global uint *out_keys = WRITTEN(keys, left), *out_order = WRITTEN(order, left);
        FOR_EACH(i, count) {
            uint key = keys[i], to = next[DIGIT_OF(key)]++;
            out_keys[to] = key;
            out_order[to] = order ? order[i] : i;
        }
    }
}
