// Gives two COO matrices the same lines: their major indices, merged. Of the lines that share an
// index all but the last are empty, so the host needs no count of the distinct ones.

// Writes the lines that come from `own`. With `after` set, they follow the other's equal indices.
INLINE void place_lines(uint count, global const uint *own, uint other_count,
                        global const uint *other, bool after, global uint *ids,
                        global uint *offsets, global uint *other_offsets) {
    uint begin = 0, other_begin = 0, before = 0;
    FOR_EACH(k, count) {
        begin = gallop(own, begin, count, own[k]);
        other_begin = gallop(other, other_begin, other_count, own[k]);
        before = gallop(other, max(before, other_begin), other_count, own[k] + after);
        ids[k + before] = own[k];
        offsets[k + before] = begin;
        other_offsets[k + before] = other_begin;
    }
    if (GROUP == 0 && LANE == 0) offsets[count + other_count] = count;
}

KERNEL align_lines(uint left_count, global const uint *left, uint right_count,
                   global const uint *right, global uint *ids, global uint *left_offsets,
                   global uint *right_offsets) {
    place_lines(left_count, left, right_count, right, false, ids, left_offsets, right_offsets);
    place_lines(right_count, right, left_count, left, true, ids, right_offsets, left_offsets);
}
