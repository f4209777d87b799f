// Stable passes of a radix sort. `places[digit * shares + share]` first counts a share's digits;
// once scanned, it says where they go among those of that digit (Satish, Harris and Garland,
// "Designing efficient sorting algorithms for manycore GPUs", 2009).
//
// A work-group that is alone counts for itself, and makes all the passes in one launch.

#define DIGITS (1 << DIGIT_BITS)
#define DIGIT_OF(key) ((key) >> shift & (digits - 1))

// Keys, and where each came from.
typedef struct {
    global uint *keys;
    global uint *order;
} Keyed;

// Passes write to `spare` and `out` in turn, so that the last leaves its result in `out`.
#define FOR_EACH_PASS(passes_left)                                         \
    for (uint passes_left = passes; passes_left > 0;                       \
         keys = WRITTEN(keys, passes_left), order = WRITTEN(order, passes_left), \
              shift += popcount(digits - 1), passes_left--)
#define WRITTEN(array, passes_left) (passes_left % 2 ? out.array : spare.array)

// How many keys have this digit, and how many of them are in earlier shares.
#define TOTAL_OF(digit) places[digits * GROUPS + (digit)]
#define EARLIER_OF(digit) (GROUPS == 1 ? 0 : places[(digit) * GROUPS + GROUP])

// Each digit's total goes after all the counts.
KERNEL scan_digits(uint digits, uint shares, global uint *places) {
    GROUP_SCRATCH;
    for (uint digit = digits * GROUP / GROUPS; digit < digits * (GROUP + 1) / GROUPS; digit++) {
        global uint *counts = places + digit * shares;
        uint total = 0;
        for (uint share = LANE; share - LANE < shares; share += GROUP_SIZE) {
            uint before = group_scan(share < shares ? counts[share] : 0, &total, group_scratch);
            if (share < shares) counts[share] = before;
        }
        if (LANE == 0) places[digits * shares + digit] = total;
    }
}
