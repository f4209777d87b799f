// Counts 1 if f(None, None) is present.

#include "map/combiner"

KERNEL when_absent(Status status, Closures closures) {
    const Left left = {0};
    const Right right = {0};
    Out out;
    if (LANE == 0 && f(false, left, false, right, &out)) atomic_inc(status + COUNT_WORD);
}
