// Moves a row out of the arrays of all, to go on alone, and back.

KERNEL copy_bytes(global const uchar *restrict from, ulong from_first, global uchar *restrict to,
                  ulong to_first, ulong count) {
    FOR_EACH(i, count) to[to_first + i] = from[from_first + i];
}
