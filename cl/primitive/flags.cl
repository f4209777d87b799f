// Presence flags, read eight at a time, since memory is not kept busy by single bytes.

// The flags from `first`, a multiple of 8, each in a byte of the result. Those from `end` on are 0.
INLINE ulong eight_flags(global const uchar *flags, ulong first, ulong end) {
    if (first + 8 <= end) return ((global const ulong *)flags)[first / 8];
    ulong word = 0;
    for (ulong i = first; i < end; i++) word |= (ulong)flags[i] << 8 * (i - first);
    return word;
}

// A bit for each of 64 flags. The product gathers the low bit of each byte in the top byte.
INLINE ulong flag_bits(global const uchar *flags) {
    ulong bits = 0;
    for (uint i = 0; i < 8; i++)
        bits |= (((global const ulong *)flags)[i] * 0x0102040810204080) >> 56 << 8 * i;
    return bits;
}
