// Moves a row out of the arrays of all, to go on alone, and back.

#include "propagate/counts"

// With a status, the bytes are flags, and it counts those that are set as `added`.
KERNEL copy_bytes(global const uchar *restrict from, ulong from_first, global uchar *restrict to,
                  ulong to_first, ulong count, Status status) {
    GROUP_SCRATCH;
    uint total = 0;
    FOR_EACH(i, count) total += to[to_first + i] = from[from_first + i];
    add_up(status ? &COUNTS->added : 0, total, group_scratch);
}
