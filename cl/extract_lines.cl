// The `chosen` lines of a sparse matrix, end to end, in any order and with repeats.

// Offsets count from the beginning of each work-group's share. `totals` gets the number of entries
// in each share, or ULONG_MAX if an index is out of range.
KERNEL measure_lines(MAJORS_PARAMS(a), uint a_count, uint lines, global const uint *chosen,
                     global uint *starts, global uint *offsets, global ulong *totals) {
    GROUP_SCRATCH;
    uint running = 0, wraps = 0, strays = 0;
    FOR_EACH_TOGETHER(line, lines) {
        uint2 extent = 0;
        if (IN_SHARE(line)) {
            uint major = chosen[line];
            if (major < a_height) extent = find_line(major, 0, a_count, MAJORS_ARGS(a));
            strays += major >= a_height;
        }
        uint length = extent.y - extent.x, before = group_scan(length, &running, group_scratch);
        wraps += before + length < before;
        if (IN_SHARE(line)) {
            starts[line] = extent.x;
            offsets[line + 1] = before + length;
        }
    }
    wraps = group_sum(wraps, group_scratch);
    strays = group_sum(strays, group_scratch);
    if (LANE == 0) totals[GROUP] = strays ? ULONG_MAX : upsample(wraps, running);
    if (LANE == 0 && GROUP == 0) offsets[0] = 0;
}

// Makes the offsets count from the first line.
KERNEL join_shares(uint lines, global uint *offsets, global const ulong *totals) {
    GROUP_SCRATCH;
    uint before = 0;
    for (uint group = LANE; group < GROUP; group += GROUP_SIZE) before += totals[group];
    before = group_sum(before, group_scratch);
    FOR_EACH(line, lines) offsets[line + 1] += before;
}

// The entries fill `room` exactly, unless their `total` is given. Then they are copied if they fit.
KERNEL copy_lines(global const uint *restrict indices, global const Value *restrict values,
                  global const uint *restrict starts, uint room, global const ulong *total,
                  MAJORS_PARAMS(out), global uint *restrict out_indices,
                  global Value *restrict out_values) {
    uint line = 0, count = !total ? room : *total <= room ? *total : 0;
    FOR_EACH_LINE(k, count, line, out) {
#ifdef PREFETCH
        uint ahead = starts[min(line + 8ul, out_height - 1ul)];
        PREFETCH(indices + ahead);
        if (Value_STORED) PREFETCH(values + ahead);
#endif
        ulong shift = (ulong)starts[line] - out_offsets[line];
        FOR_EACH_IN_LINE(k) {
            out_indices[k] = indices[k + shift];
            if (Value_STORED) out_values[k] = values[k + shift];
        }
    }
}
