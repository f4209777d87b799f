// Sums that are computed in parts, each with a cell for every sum. The first part is the result,
// and `merge_parts` adds the others to it in their order. Without gaps there are no flags.

#include "primitive/terms"
#include "primitive/sum"
extern bool PARTS_HAVE_GAPS;
// Where there is a single sum, this may turn it into the result, which saves a launch.
extern optional Closure finish;
extern Values Finished;

typedef struct {
    uint count;
    // The distance between later parts, which keeps them off each other's cache lines.
    ulong stride;
    Cells_Sum first;
    global uchar *optional later_present;
    global Sum *later_sums;
    global Finished *finished;
} Parts;
#define PART_PRESENT(part) \
    ((part) ? parts.later_present + ((part) - 1) * parts.stride : parts.first.present)
#define PART_SUMS(part) \
    ((part) ? parts.later_sums + ((part) - 1) * parts.stride : parts.first.values)

INLINE void finish_sum(bool found, Sum sum, Parts parts, Closures closures) {
#ifdef finish
    Finished result;
    finish(found, sum, false, false, &result);
    *parts.finished = result;
#endif
}

// Where the `share`-th of `shares` equal shares of `count` begins.
INLINE ulong equal_share(ulong count, ulong share, uint shares) { return count * share / shares; }
#define PART_BEGIN(total, part) equal_share(total, part, parts.count)
