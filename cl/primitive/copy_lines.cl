// The entries of some lines, end to end.

#include "primitive/lines"
extern Values Value;

// The entries fill `out` exactly, unless their `total` is given. Then they are copied if they fit.
KERNEL copy_lines(Entries_Value restrict all, Selection restrict chosen,
                  global const ulong *optional total, Entries_Value restrict out) {
    const Outline outline = {.lines = chosen.lines, .offsets = chosen.offsets};
    uint line = 0, count = !total ? out.count : *total <= out.count ? *total : 0;
    FOR_EACH_LINE(k, count, line, outline) {
        PREFETCH(all.indices + chosen.starts[min(line + 8ul, chosen.lines - 1ul)]);
        if (Value_STORED) PREFETCH(all.values + chosen.starts[min(line + 8ul, chosen.lines - 1ul)]);
        ulong shift = (ulong)chosen.starts[line] - chosen.offsets[line];
        FOR_EACH_IN_LINE(k) {
            out.indices[k] = all.indices[k + shift];
            if (Value_STORED) out.values[k] = all.values[k + shift];
        }
    }
}
