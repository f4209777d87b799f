// Tries the kinds of pair that have an absent side. Notes a bit for each that gives an entry.

#include "map/combiner"

KERNEL probe(Slots_Left left, Slots_Right right, Bool tries_left_only, Bool tries_right_only,
             Bool tries_neither, Status status, Closures closures) {
    GROUP_SCRATCH;
    const Left no_left = {0};
    const Right no_right = {0};
    Out out;
    bool left_only = false, right_only = false;
    FOR_EACH(k, tries_left_only ? left.count : 0) {
        if (!left.present || left.present[k])
            left_only |= f(true, read_Left(left, k), false, no_right, &out);
    }
    FOR_EACH(k, tries_right_only ? right.count : 0) {
        if (!right.present || right.present[k])
            right_only |= f(false, no_left, true, read_Right(right, k), &out);
    }
    uint found = group_sum(left_only, group_scratch) > 0;
    found |= (uint)(group_sum(right_only, group_scratch) > 0) << 1;
    if (GROUP == 0 && LANE == 0 && tries_neither)
        found |= (uint)f(false, no_left, false, no_right, &out) << 2;
    if (LANE == 0) atomic_or(status + FIRST_NOTE, found);
}
