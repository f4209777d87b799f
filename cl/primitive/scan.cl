// Exclusive prefix sums, in place: each work-group adds up its share, then scans it.

KERNEL sum_shares(global const uint *items, ulong count, global uint *share_sums) {
    GROUP_SCRATCH;
    uint sum = 0;
    FOR_EACH(i, count) sum += items[i];
    sum = group_sum(sum, group_scratch);
    if (LANE == 0) share_sums[GROUP] = sum;
}

KERNEL scan_shares(global uint *items, ulong count, global const uint *share_sums, Status status) {
    GROUP_SCRATCH;
    uint running = sum_of_earlier_groups(share_sums, group_scratch);
    FOR_EACH_TOGETHER(i, count) {
        uint before = group_scan(IN_SHARE(i) ? items[i] : 0, &running, group_scratch);
        if (IN_SHARE(i)) items[i] = before;
    }
    if (GROUP == GROUPS - 1 && LANE == 0) {
        items[count] = running;
        if (status) status[COUNT_WORD] += running;
    }
}
