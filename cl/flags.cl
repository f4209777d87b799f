// Presence flags, read eight at a time, since a GPU's memory is not kept busy by single bytes.

// The flags from `first`, a multiple of 8, each in a byte of the result. Those from `end` on are 0.
INLINE ulong eight_flags(global const uchar *flags, ulong first, ulong end) {
    if (first + 8 <= end) return ((global const ulong *)flags)[first / 8];
    ulong word = 0;
    for (ulong i = first; i < end; i++) word |= (ulong)flags[i] << 8 * (i - first);
    return word;
}
