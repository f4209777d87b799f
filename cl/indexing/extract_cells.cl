// The `chosen` lines of a dense matrix of the given `width`, or the chosen cells of each line.

#include "primitive/lines"
extern Values Value;

KERNEL extract_cells(global const Value *restrict values, uint width, Bool chooses_lines,
                     global const uint *restrict chosen, uint count, Outline outline,
                     global Value *restrict out) {
    uint line = 0;
    FOR_EACH_LINE(k, count, line, outline) {
        ulong begin = line * outline.width, from = (chooses_lines ? chosen[line] : line) * width;
        if (chooses_lines) {
            FOR_EACH_IN_LINE(k) out[k] = values[from + k - begin];
        } else {
            FOR_EACH_IN_LINE(k) out[k] = values[from + chosen[k - begin]];
        }
    }
}
