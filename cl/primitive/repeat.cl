// Sets `len` bytes to one value, a word at a time.

KERNEL repeat_byte(uint byte, ulong len, global uint *words) {
    FOR_EACH(i, len / 4) words[i] = byte * 0x01010101;
    FOR_EACH(i, len % 4) ((global uchar *)words)[len - 1 - i] = byte;
}
