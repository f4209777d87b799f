// The offsets of lines that keep only their flagged entries. Flags are packed 64 to a word, so
// that the number before any entry is a scanned count plus one popcount.

#include "primitive/flags"

// There is one word more than the flags fill, for the end of the last line.
KERNEL pack_flags(global const uchar *flags, uint len, global ulong *words, global uint *counts) {
    FOR_EACH(w, len / 64 + 1) {
        ulong word = 0;
        if (w < len / 64) word = flag_bits(flags + 64 * w);
        else for (uint i = 0; i < len % 64; i++) word |= (ulong)flags[64 * w + i] << i;
        words[w] = word;
        counts[w] = popcount(word);
    }
}

KERNEL retain_offsets(Outline outline, global const ulong *words, global const uint *before,
                      global uint *out_offsets) {
    FOR_EACH(line, (ulong)outline.lines + 1) {
        uint k = outline.offsets[line];
        out_offsets[line] = before[k / 64] + popcount(words[k / 64] & ((1ul << k % 64) - 1));
    }
}

// All of that in one launch, for a matrix that is too small to share out.
KERNEL retain_alone(Outline outline, global const uchar *flags, global uint *out_offsets) {
    GROUP_SCRATCH;
    uint running = 0;
    FOR_EACH_TOGETHER(line, (ulong)outline.lines + 1) {
        uint kept = 0;
        if (line < outline.lines)
            for (uint k = outline.offsets[line]; k < outline.offsets[line + 1]; k++) kept += flags[k];
        uint before = group_scan(kept, &running, group_scratch);
        if (IN_SHARE(line)) out_offsets[line] = before;
    }
}
