// f(row, column, value) at each present slot, sparse or dense.
// It writes values only if `f` COMPUTES new ones.

#define MAP_PARAMS \
    SLOTS_PARAMS(a, In), uint by_rows, global uchar *out_present, global Out *out_values
#define MAP_ARGS SLOTS_ARGS(a), by_rows, out_present, out_values
#define BATCH 256

INLINE bool map_slot(ulong k, uint major, uint width, MAP_PARAMS, CLOSURE_PARAMS) {
    uint minor = FORM == SPARSE ? a_indices[k] : (uint)k - major * width;
    uint row = by_rows ? major : minor, column = by_rows ? minor : major;
    Out out = {0};
    bool has = FORM != BITMAP || a_present[k];
    bool found = has && f(row, column, read_In(a_values, k), &out);
    if (COMPUTES) out_values[k] = out;
    if (DROPS) out_present[k] = found;
    return found;
}

KERNEL map_indexed(MAJORS_PARAMS(a), MAP_PARAMS, global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint major = 0, count = 0;
    if (GROUP_SIZE == 1 && FORM == SPARSE && a_offsets && a_count / 16 < a_height) {
        // The ends of short lines cannot be predicted, so first list the line of each slot.
        ulong begin = share_begin(a_count, GROUP), end = share_begin(a_count, GROUP + 1);
        major = line_of(a_offsets, 0, a_height, begin);
        for (ulong next = major + 1ul; begin < end; begin += BATCH) {
            uint majors[BATCH] = {0};
            ulong size = min(end - begin, (ulong)BATCH);
            for (; a_offsets[next] < begin + size; next++) majors[a_offsets[next] - begin] = next;
            for (ulong i = 0; i < size; i++) majors[i] = major = max(major, majors[i]);
            for (ulong i = 0; i < size; i++)
                count += map_slot(begin + i, majors[i], a_width, MAP_ARGS, CLOSURE_ARGS);
        }
    } else {
        FOR_EACH_LINE(k, a_count, major, a) FOR_EACH_IN_LINE(k)
            count += map_slot(k, major, a_width, MAP_ARGS, CLOSURE_ARGS);
    }
    report_count(status, count, group_scratch);
}
