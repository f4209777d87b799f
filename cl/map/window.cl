// A few consecutive sorted indices, among which a key is ranked with no branch. On a CPU that is
// one vector comparison, and those of successive keys do not wait for each other.

#define WINDOW (GROUP_SIZE == 1 ? 16 : 1)

// Takes the first of the indices in [begin, end), and pads them with one that no key exceeds.
INLINE void load_window(uint *window, global const uint *sorted, ulong begin, ulong end) {
    uint length = min(end - begin, (ulong)WINDOW);
    for (uint k = 0; k < WINDOW; k++) window[k] = k < length ? sorted[begin + k] : NOWHERE;
}

// How many are below `key`.
INLINE uint rank_in_window(const uint *window, uint key) {
    uint rank = 0;
#pragma unroll
    for (uint k = 0; k < WINDOW; k++) rank += window[k] < key;
    return rank;
}
