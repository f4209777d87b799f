// Searches in sorted arrays.

// The first position in [begin, end) whose key is at least `key`, else `end`.
INLINE uint lower_bound(global const uint *sorted, uint begin, uint end, uint key) {
    while (begin < end) {
        uint middle = begin + (end - begin) / 2;
        bool below = sorted[middle] < key;
        begin = below ? middle + 1 : begin;
        end = below ? end : middle;
    }
    return begin;
}

// The position of `key` within [range.x, range.y), else NOWHERE.
INLINE uint locate(global const uint *sorted, uint2 range, uint key) {
    uint at = lower_bound(sorted, range.x, range.y, key);
    return at < range.y && sorted[at] == key ? at : NOWHERE;
}

INLINE uint find(global const uint *sorted, uint count, uint key) {
    return locate(sorted, (uint2)(0, count), key);
}

// `lower_bound` for a key that is likely near `begin`, at a cost that follows the distance.
INLINE uint gallop(global const uint *sorted, uint begin, uint end, uint key) {
    ulong stride = 1;
    while (stride <= end - begin && sorted[begin + stride - 1] < key) {
        begin += stride;
        stride *= 2;
    }
    return lower_bound(sorted, begin, min((ulong)end, begin + stride - 1), key);
}

// The line that holds entry `k`, which is `from` or a later one.
INLINE uint line_of(global const uint *offsets, uint from, uint lines, uint k) {
    return gallop(offsets + 1, from, lines, k + 1);
}

// Lists the line of each of `size` entries from `begin` on, and moves `*line` on to the last of them.
// The ends of short lines cannot be predicted, so each writes RUN_OF_LINES copies regardless, for
// which `lines` needs room to spare.
#define RUN_OF_LINES 16
INLINE void list_lines(uint lines[], ulong begin, ulong size, global const uint *offsets, uint *line) {
    for (ulong at = 0;; ++*line) {
        ulong end = min(offsets[*line + 1] - begin, size);
        PREFETCH(offsets + *line + 256);
        do SIXTEEN(private, lines + at) = *line;
        while ((at += RUN_OF_LINES) < end);
        if ((at = end) == size) return;
    }
}

// How many lines have ended after `steps` steps, where each entry and each end of a line is one.
// Equal shares of the steps balance any mix of long and empty lines (Merrill and Garland,
// "Merge-based parallel sparse matrix-vector multiplication", 2016).
INLINE uint lines_after(global const uint *offsets, uint lines, ulong steps) {
    uint begin = 0, end = lines;
    while (begin < end) {
        uint middle = begin + (end - begin) / 2;
        bool ended = (ulong)offsets[middle + 1] + middle < steps;
        begin = ended ? middle + 1 : begin;
        end = ended ? end : middle;
    }
    return begin;
}
