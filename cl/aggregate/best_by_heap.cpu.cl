// Flags the k best entries of each line, and counts them. A work-item takes whole lines.

#include "primitive/best"
extern Type Input;

KERNEL flag_by_heap(Lines_Input a, uint k, global Ranked *heaps, global uchar *flags, Status status,
                    Closures closures) {
    global Ranked *heap = heaps + (ulong)GROUP * k;
    const ulong steps = (ulong)a.count + a.lines;
    uint count = 0, last = lines_after(a.offsets, a.lines, steps * (GROUP + 1) / GROUPS);
    for (uint line = lines_after(a.offsets, a.lines, steps * GROUP / GROUPS); line < last; line++) {
        const ulong begin = a.offsets[line], end = a.offsets[line + 1];
        uint size = 0;
        for (ulong at = begin; at < end; at++) {
            const bool is_present = !a.present || a.present[at];
            count += flags[at] = is_present & (end - begin <= k);
            if (is_present && end - begin > k) offer((Ranked){rank(a.values[at]), at}, heap, &size, k);
        }
        for (uint i = 0; i < size; i++) flags[heap[i].index] = 1;
        count += size;
    }
    report_count(status, count, 0);
}
