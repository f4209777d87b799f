// Sets the flag at each index that is in range. All that race for one write the same byte.

KERNEL mark(uint count, global const uint *indices, uint len, global uchar *flags) {
    FOR_EACH(k, count) {
        if (indices[k] < len) flags[indices[k]] = 1;
    }
}
