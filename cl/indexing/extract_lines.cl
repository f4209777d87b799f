// Where the `chosen` lines of a sparse matrix go, end to end, in any order and with repeats.

#include "primitive/lines"

// No line has room for more than `most`. Offsets count from the beginning of each work-group's share.
// `totals` gets the number of entries in each share, or ULONG_MAX if an index is out of range.
KERNEL measure_lines(Outline all, uint count, global const uint *chosen, uint most, Selection out,
                     global ulong *totals) {
    GROUP_SCRATCH;
    uint running = 0, wraps = 0, strays = 0;
    FOR_EACH_TOGETHER(line, out.lines) {
        uint2 extent = 0;
        if (IN_SHARE(line)) {
            uint major = chosen[line];
            if (major < all.lines) extent = find_line(major, 0, count, all);
            strays += major >= all.lines;
        }
        uint length = min(extent.y - extent.x, most);
        uint before = group_scan(length, &running, group_scratch);
        wraps += before + length < before;
        if (IN_SHARE(line)) {
            out.starts[line] = extent.x;
            out.offsets[line + 1] = before + length;
        }
    }
    wraps = group_sum(wraps, group_scratch);
    strays = group_sum(strays, group_scratch);
    if (LANE == 0) totals[GROUP] = strays ? ULONG_MAX : upsample(wraps, running);
    if (LANE == 0 && GROUP == 0) out.offsets[0] = 0;
}

// Makes the offsets count from the first line.
KERNEL join_shares(Selection chosen, global const ulong *totals) {
    GROUP_SCRATCH;
    uint before = 0;
    for (uint group = LANE; group < GROUP; group += GROUP_SIZE) before += totals[group];
    before = group_sum(before, group_scratch);
    FOR_EACH(line, chosen.lines) chosen.offsets[line + 1] += before;
}
