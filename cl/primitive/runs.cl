// Makes each run of equal sorted keys one line, held at the run's last position; the lines at
// its other positions are empty. That needs no count from the device. A key is an index, and
// a major index too if there are `majors`.

INLINE ulong key_at(ulong k, global const uint *majors, global const uint *indices) {
    return upsample(majors ? majors[k] : 0u, indices[k]);
}

// Where the run of `key`, which holds `k`, begins.
INLINE ulong run_begin(ulong k, ulong key, global const uint *majors, global const uint *indices) {
    ulong stride = 1;
    for (; stride <= k && key_at(k - stride, majors, indices) == key; stride *= 2) k -= stride;
    for (stride /= 2; stride > 0; stride /= 2)
        if (stride <= k && key_at(k - stride, majors, indices) == key) k -= stride;
    return k;
}

KERNEL find_runs(global const uint *optional majors, global const uint *indices, uint count,
                 global uint *offsets, Status status, Status earlier) {
    GROUP_SCRATCH;
    uint repeats = 0;
    ulong begin = NOWHERE, last_key = 0;
    FOR_EACH(k, count) {
        ulong key = key_at(k, majors, indices);
        // A work-item searches once in each run, however long that is.
        if (begin == NOWHERE || key != last_key) begin = run_begin(k, key, majors, indices);
        last_key = key;
        offsets[k] = begin;
        repeats += begin < k;
    }
    // After an `earlier` fault the keys may be in no order, yet the offsets must rise.
    FOR_EACH(k, earlier && *earlier ? count : 0) offsets[k] = k;
    if (GROUP == 0 && LANE == 0) offsets[count] = count;
    report_count(status, repeats, group_scratch);
}
