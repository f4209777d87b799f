// Merges two sorted lists. An item's place is its own position plus the number of the other
// list's items before it. Of two equal items, the left one comes first.

KERNEL merge_indices(uint left_count, global const uint *left, uint right_count,
                     global const uint *right, global uint *merged) {
    uint before = 0;
    FOR_EACH(i, left_count) {
        before = gallop(right, before, right_count, left[i]);
        merged[i + before] = left[i];
    }
    before = 0;
    FOR_EACH(j, right_count) {
        before = gallop(left, before, left_count, right[j] + 1);
        merged[j + before] = right[j];
    }
}
