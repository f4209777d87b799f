// out[k] = x[indices[k]], and the count of those found. An index out of range finds nothing.
// A FULL x needs no flags in the result.

extern Values Value;
extern Form FORM;
extern bool HAS_GAPS;

KERNEL look_up(Slots_Value x, Cells_uint restrict indices, Cells_Value restrict out,
               Status status) {
    GROUP_SCRATCH;
    uint total = 0;
    FOR_EACH(k, indices.len) {
        bool found = !HAS_GAPS || indices.present[k];
        uint at = FORM == SPARSE ? find(x.indices, x.count, indices.values[k]) : indices.values[k];
        found &= at < x.count;
        at = found ? at : 0;
        if (FORM == BITMAP) found &= x.present[at];
        if (Value_STORED) out.values[k] = x.values[at];
        if (FORM != FULL) out.present[k] = found;
        total += found;
    }
    report_count(status, total, group_scratch);
}
