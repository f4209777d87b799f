// Tries the kinds of pair that have an absent side. Reports, in three fields of FIELD bits, how
// many work-groups found an entry for each.

KERNEL probe(SLOTS_PARAMS(left, Left), SLOTS_PARAMS(right, Right), uint tries_left_only,
             uint tries_right_only, uint tries_neither, global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    const Left no_left = {0};
    const Right no_right = {0};
    Out out;
    bool left_only = false, right_only = false;
    FOR_EACH(k, tries_left_only ? left_count : 0) {
        if (!left_present || left_present[k])
            left_only |= f(true, read_Left(left_values, k), false, no_right, &out);
    }
    FOR_EACH(k, tries_right_only ? right_count : 0) {
        if (!right_present || right_present[k])
            right_only |= f(false, no_left, true, read_Right(right_values, k), &out);
    }
    uint found = group_sum(left_only, group_scratch) > 0;
    found |= (uint)(group_sum(right_only, group_scratch) > 0) << FIELD;
    if (GROUP == 0 && LANE == 0 && tries_neither)
        found |= (uint)f(false, no_left, false, no_right, &out) << 2 * FIELD;
    if (LANE == 0) atomic_add(status + 1, found);
}
