// Counts 1 if f(None, None) is present.

KERNEL when_absent(global uint *status, CLOSURE_PARAMS) {
    const Left left = {0};
    const Right right = {0};
    Out out;
    if (LANE == 0 && f(false, left, false, right, &out)) atomic_inc(status + 1);
}
