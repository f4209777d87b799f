// f(row, column, value) at each present slot, sparse or dense.
// It writes values only if `f` COMPUTES new ones.

#include "primitive/lines"
extern Values Input;
extern Type Out;
extern Form FORM;
extern bool COMPUTES, DROPS;
extern Closure f;

#define BATCH 256

INLINE bool map_slot(ulong k, uint major, uint width, Slots_Input a, Bool by_rows, Cells_Out out,
                     Closures closures) {
    uint minor = FORM == SPARSE ? a.indices[k] : (uint)k - major * width;
    uint row = by_rows ? major : minor, column = by_rows ? minor : major;
    Out value = {0};
    bool has = FORM != BITMAP || a.present[k];
    bool found = has && f(row, column, read_Input(a, k), &value);
    if (COMPUTES) out.values[k] = value;
    if (DROPS) out.present[k] = found;
    return found;
}

KERNEL map_indexed(Outline outline, Slots_Input a, Bool by_rows, Cells_Out out, Status status,
                   Closures closures) {
    GROUP_SCRATCH;
    global const uint *offsets = outline.offsets;
    uint major = 0, count = 0;
    if (GROUP_SIZE == 1 && FORM == SPARSE && offsets && a.count / 16 < outline.lines) {
        ulong begin = share_begin(a.count, GROUP), end = share_begin(a.count, GROUP + 1);
        for (major = line_of(offsets, 0, outline.lines, begin); begin < end; begin += BATCH) {
            uint majors[BATCH + RUN_OF_LINES];
            ulong size = min(end - begin, (ulong)BATCH);
            for (ulong i = 0; i < BATCH; i += 16) PREFETCH(a.indices + begin + BATCH + i);
            list_lines(majors, begin, size, offsets, &major);
            for (ulong i = 0; i < size; i++)
                count += map_slot(begin + i, majors[i], outline.width, a, by_rows, out, closures);
        }
    } else {
        FOR_EACH_LINE(k, a.count, major, outline) FOR_EACH_IN_LINE(k)
            count += map_slot(k, major, outline.width, a, by_rows, out, closures);
    }
    report_count(status, count, group_scratch);
}
