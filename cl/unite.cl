// Merges two sorted lists. An item's place is its own position plus the number of the other
// list's items before it. Of two equal items, the right one is flagged as absent.

KERNEL merge_indices(uint left_count, global const uint *left, uint right_count,
                     global const uint *right, global uchar *present, global uint *merged,
                     global uint *status) {
    GROUP_SCRATCH;
    uint before = 0, count = 0;
    FOR_EACH(i, left_count) {
        before = gallop(right, before, right_count, left[i]);
        merged[i + before] = left[i];
        present[i + before] = 1;
        count++;
    }
    before = 0;
    FOR_EACH(j, right_count) {
        before = gallop(left, before, left_count, right[j] + 1);
        bool is_new = before == 0 || left[before - 1] != right[j];
        merged[j + before] = right[j];
        present[j + before] = is_new;
        count += is_new;
    }
    report_count(status, count, group_scratch);
}
