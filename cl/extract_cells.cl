// The `chosen` lines of a dense matrix of the given `width`, or the chosen cells of each line.

KERNEL extract_cells(global const Value *restrict values, uint width, uint chooses_lines,
                     global const uint *restrict chosen, uint count, MAJORS_PARAMS(out),
                     global Value *restrict out_values) {
    uint line = 0;
    FOR_EACH_LINE(k, count, line, out) {
        ulong begin = line * out_width, from = (chooses_lines ? chosen[line] : line) * width;
        if (chooses_lines) {
            FOR_EACH_IN_LINE(k) out_values[k] = values[from + k - begin];
        } else {
            FOR_EACH_IN_LINE(k) out_values[k] = values[from + chosen[k - begin]];
        }
    }
}
