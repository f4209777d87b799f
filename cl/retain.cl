// The offsets of lines that keep only their flagged entries. Flags are packed 64 to a word, so
// that the number before any entry is a scanned count plus one popcount.

// There is one word more than the flags fill, for the end of the last line.
KERNEL pack_flags(global const uchar *flags, uint len, global ulong *words, global uint *counts) {
    FOR_EACH(w, len / 64 + 1) {
        ulong word = 0;
        if (w < len / 64) {
            // The product gathers the low bit of each byte in the top byte.
            global const ulong *eights = (global const ulong *)flags + 8 * w;
            for (uint i = 0; i < 8; i++) word |= (eights[i] * 0x0102040810204080) >> 56 << 8 * i;
        } else {
            for (uint i = 0; i < len % 64; i++) word |= (ulong)flags[64 * w + i] << i;
        }
        words[w] = word;
        counts[w] = popcount(word);
    }
}

KERNEL retain_offsets(uint lines, global const uint *offsets, global const ulong *words,
                      global const uint *before, global uint *out_offsets) {
    FOR_EACH(line, (ulong)lines + 1) {
        uint k = offsets[line];
        out_offsets[line] = before[k / 64] + popcount(words[k / 64] & ((1ul << k % 64) - 1));
    }
}
