// Counts the present cells, for each work-group's share and in all.

#include "primitive/flags"

KERNEL count_shares(global const uchar *present, uint len, global uint *optional share_counts,
                    Status status) {
    GROUP_SCRATCH;
    uint count = 0;
#if GROUP_SIZE == 1
    FOR_EACH(i, len) count += present[i];
#else
    ulong end = share_begin(len, GROUP + 1);
    for (ulong i = share_begin(len, GROUP) + 8 * LANE; i < end; i += 8 * GROUP_SIZE)
        count += popcount(eight_flags(present, i, end));
#endif
    count = group_sum(count, group_scratch);
    if (LANE == 0) {
        if (share_counts) share_counts[GROUP] = count;
        if (status) atomic_add(status + COUNT_WORD, count);
    }
}
