// Flags the cells that are absent.

KERNEL complement(global const uchar *optional present, uint len, global uchar *absent) {
    FOR_EACH(i, len) absent[i] = !present[i];
}
