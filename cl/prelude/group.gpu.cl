// Operations across a work-group. Every work-item must reach each call.

#define LANE ((uint)get_local_id(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define SYNC_GLOBAL() barrier(CLK_GLOBAL_MEM_FENCE)
#define PREFETCH(address) (void)0

// The scan adds up runs of values one after another, and then the runs: three barriers in all.
#define SCAN_RUN (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define SCAN_RUNS (GROUP_SIZE / SCAN_RUN)
// A word of padding for each run keeps the runs in different banks.
#define SCAN_SLOT(lane) ((lane) + (lane) / SCAN_RUN)
#define GROUP_SCRATCH local uint group_scratch[GROUP_SIZE + SCAN_RUNS]

// Returns `*running` plus the values of earlier work-items, and adds all values to `*running`.
INLINE uint group_scan(uint value, uint *running, local uint *scratch) {
    scratch[SCAN_SLOT(LANE)] = value;
    SYNC();
    if (LANE < SCAN_RUNS) {
        local uint *run = scratch + LANE * (SCAN_RUN + 1);
        uint sum = 0;
        for (uint i = 0; i < SCAN_RUN; i++) {
            uint next = sum + run[i];
            run[i] = sum;
            sum = next;
        }
        run[SCAN_RUN] = sum;
    }
    SYNC();
    uint before = *running + scratch[SCAN_SLOT(LANE)];
    for (uint run = 0; run < SCAN_RUNS; run++) {
        uint sum = scratch[run * (SCAN_RUN + 1) + SCAN_RUN];
        before += run < LANE / SCAN_RUN ? sum : 0;
        *running += sum;
    }
    SYNC();
    return before;
}

INLINE uint group_sum(uint value, local uint *scratch) {
    uint sum = 0;
    group_scan(value, &sum, scratch);
    return sum;
}

INLINE uint group_max(uint value, local uint *scratch) {
    if (LANE == 0) scratch[0] = 0;
    SYNC();
    atomic_max(scratch, value);
    SYNC();
    value = scratch[0];
    SYNC();
    return value;
}

// Adds every work-item's `part` to `*total`, if there is one.
INLINE void add_up(global uint *total, uint part, local uint *scratch) {
    uint sum = group_sum(part, scratch);
    if (LANE == 0 && total && sum) atomic_add(total, sum);
}

// There are few enough work-groups that each can do this itself, which saves a launch.
INLINE uint sum_of_earlier_groups(global const uint *by_group, local uint *scratch) {
    uint sum = 0;
    for (uint group = LANE; group < GROUP; group += GROUP_SIZE) sum += by_group[group];
    return group_sum(sum, scratch);
}
