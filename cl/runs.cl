// Makes each run of equal sorted keys one line, held at the run's last position; the lines at
// its other positions are empty. That needs no count from the device. A key is an index, and
// a major index too if there are `majors`.

INLINE ulong key_at(ulong k, global const uint *majors, global const uint *indices) {
    return upsample(majors ? majors[k] : 0u, indices[k]);
}

KERNEL find_runs(global const uint *majors, global const uint *indices, uint count,
                 global uint *offsets, global uint *status) {
    GROUP_SCRATCH;
    uint repeats = 0;
    FOR_EACH(k, count) {
        ulong key = key_at(k, majors, indices), begin = k, stride = 1;
        for (; stride <= begin && key_at(begin - stride, majors, indices) == key; stride *= 2)
            begin -= stride;
        for (stride /= 2; stride > 0; stride /= 2)
            if (stride <= begin && key_at(begin - stride, majors, indices) == key) begin -= stride;
        offsets[k] = begin;
        repeats += begin < k;
    }
    if (GROUP == 0 && LANE == 0) offsets[count] = count;
    report_count(status, repeats, group_scratch);
}
