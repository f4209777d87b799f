// f(row, column, value) at each present slot, sparse or dense.
// It writes values only if `f` COMPUTES new ones.

KERNEL map_indexed(SLOTS_PARAMS(a, In), MAJORS_PARAMS(a), uint by_rows, global uchar *out_present,
                   global Out *out_values, global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint major = 0, count = 0;
    FOR_EACH_LINE(k, a_count, major, a) FOR_EACH_IN_LINE(k) {
        uint minor = FORM == SPARSE ? a_indices[k] : (uint)k - major * a_width;
        uint row = by_rows ? major : minor, column = by_rows ? minor : major;
        Out out = {0};
        bool has = FORM != BITMAP || a_present[k];
        bool found = has && f(row, column, read_In(a_values, k), &out);
        if (COMPUTES) out_values[k] = out;
        if (DROPS) out_present[k] = found;
        count += found;
    }
    report_count(status, count, group_scratch);
}
