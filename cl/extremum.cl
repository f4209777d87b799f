// pmax or pmin of several dense operands and a bound, in one pass.
// The first GAPPED of the OPERANDS have flags, and the result has flags only if all do.

#define OPERAND(n) global const uchar *present##n, global const Value *values##n

KERNEL extremum(uint len, OPERAND(0), OPERAND(1), OPERAND(2), OPERAND(3), OPERAND(4), OPERAND(5),
                OPERAND(6), OPERAND(7), global uchar *restrict out_present,
                global Value *restrict out_values, global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    global const uchar *const present[] = {present0, present1, present2, present3,
                                           present4, present5, present6, present7};
    global const Value *const values[] = {values0, values1, values2, values3,
                                          values4, values5, values6, values7};
    uint count = 0;
    FOR_EACH(i, len) {
        Rank best = 0;
        bool found = false;
#pragma unroll
        for (int n = 0; n < OPERANDS; n++) {
            Rank next = rank(values[n][i]);
            bool has_next = n >= GAPPED || present[n][i];
            best = !found || (has_next && next > best) ? next : best;
            found |= has_next;
        }
        out_values[i] = bounded(best);
        if (GAPPED == OPERANDS) out_present[i] = found;
        count += found;
    }
    report_count(status, count, group_scratch);
}
