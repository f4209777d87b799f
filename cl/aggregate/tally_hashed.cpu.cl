// Each entry's tally. A work-item takes whole lines, and has a hash table of `capacity` zeros.
// A slot holds 1 + the last entry with its key, so those of earlier lines read as empty.

#include "aggregate/tally"

// Up to this length, comparing every pair beats hashing.
#define SHORT_LINE 8

KERNEL tally_hashed(Outline outline, global const Input *restrict values, ulong capacity,
                    global uint *restrict tables, global Tally *restrict out, Closures closures) {
    global const uint *offsets = outline.offsets;
    const uint lines = outline.lines;
    global uint *table = tables + GROUP * capacity;
    ulong steps = (ulong)offsets[lines] + lines;
    uint last = lines_after(offsets, lines, steps * (GROUP + 1) / GROUPS);
    for (uint line = lines_after(offsets, lines, steps * GROUP / GROUPS); line < last; line++) {
        ulong begin = offsets[line], end = offsets[line + 1];
        if (end - begin <= SHORT_LINE) {
            for (ulong k = begin; k < end; k++) {
                Tally own = {key(values[k]), 1};
                for (ulong j = begin; j < k; j++) own.f1 += out[j].f0 == own.f0;
                out[k] = own;
            }
            continue;
        }
        // Only as much of the table as the line needs, which keeps it in the cache.
        uint shift = clz(min(8 * (end - begin), capacity) - 1);
        for (ulong k = begin; k < end; k++) {
            Tally own = {key(values[k]), 1};
            ulong slot = (ulong)own.f0 * 0x9e3779b97f4a7c15 >> shift;
            for (; table[slot] > begin; slot = (slot + 1) & (ULONG_MAX >> shift)) {
                Tally earlier = out[table[slot] - 1];
                if (earlier.f0 == own.f0) {
                    own.f1 += earlier.f1;
                    break;
                }
            }
            table[slot] = k + 1;
            out[k] = own;
        }
    }
}
