// out[k] = x[indices[k]], and the count of those found. An index out of range finds nothing.
// A FULL x needs no flags in the result.

KERNEL look_up(SLOTS_PARAMS(x, Value), uint count, global const uchar *restrict index_present,
               global const uint *restrict indices, global uchar *restrict out_present,
               global Value *restrict out_values, global uint *status) {
    GROUP_SCRATCH;
    uint total = 0;
    FOR_EACH(k, count) {
        bool found = !HAS_GAPS || index_present[k];
        uint at = FORM == SPARSE ? find(x_indices, x_count, indices[k]) : indices[k];
        found &= at < x_count;
        at = found ? at : 0;
        if (FORM == BITMAP) found &= x_present[at];
        if (Value_STORED) out_values[k] = x_values[at];
        if (FORM != FULL) out_present[k] = found;
        total += found;
    }
    report_count(status, total, group_scratch);
}
