// The tally of each of the `values`, which are sorted within their lines.

#include "aggregate/tally"

KERNEL tally_sorted(Outline outline, uint count, global const Input *values, global Tally *out,
                    Closures closures) {
    global const uint *offsets = outline.offsets;
    const uint lines = outline.lines;
    uint line = 0, low = 0, seen = 0;
    FOR_EACH(k, count) {
        line = line_of(offsets, line, lines, k);
        Tally own = {key(values[k]), 1};
        // The run begins in [low, high]: where the last one did, or after what has been seen.
        low = max(low, offsets[line]);
        bool goes_on = key(values[low]) == own.f0;
        uint high = goes_on ? low : k;
        low = goes_on ? low : max(low, seen);
        seen = k + 1;
        while (low < high) {
            uint middle = low + (high - low) / 2;
            bool is_in_run = key(values[middle]) == own.f0;
            low = is_in_run ? low : middle + 1;
            high = is_in_run ? middle : high;
        }
        own.f1 += k - low;
        out[k] = own;
    }
}
