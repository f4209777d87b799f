// Sorts keys 16 at a time, with no branch on any of them (Batcher, "Sorting networks and their
// applications", 1968). Every step puts the lesser key first, so the vectors may be of any number.

#define LESSER(u, v) ((u) < (v) ? (u) : (v))
#define GREATER(u, v) ((u) < (v) ? (v) : (u))
#define REVERSED(v) (v).sfedcba9876543210
#define LANE_NUMBERS (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define VECTOR(i) SIXTEEN(global, keys + 16 * (i))

// Of each lane and its partner, the one whose number has this bit gets the greater key.
INLINE uint16 exchange(uint16 keys, uint16 partners, uint bit) {
    return (LANE_NUMBERS & bit) != 0 ? GREATER(keys, partners) : LESSER(keys, partners);
}

// Sorts each group of so many lanes, in which the keys rise and then fall, or the reverse.
INLINE uint16 merge_lanes(uint16 v, uint lanes) {
    if (lanes > 8) v = exchange(v, v.s89abcdef01234567, 8);
    if (lanes > 4) v = exchange(v, v.s45670123cdef89ab, 4);
    if (lanes > 2) v = exchange(v, v.s23016745ab89efcd, 2);
    return exchange(v, v.s1032547698badcfe, 1);
}

// Sorts the first `count` lanes, and makes any others NOWHERE.
INLINE uint16 sort_lanes(uint16 v, uint count) {
    v = LANE_NUMBERS < count ? v : (uint16)NOWHERE;
    v = merge_lanes(v, 2);
    v = merge_lanes(exchange(v, v.s32107654ba98fedc, 2), 2);
    v = merge_lanes(exchange(v, v.s76543210fedcba98, 4), 4);
    return merge_lanes(exchange(v, REVERSED(v), 8), 8);
}

INLINE void exchange_vectors(global uint *keys, ulong low, ulong high, bool is_mirrored) {
    uint16 u = VECTOR(low), v = VECTOR(high);
    if (is_mirrored) v = REVERSED(v);
    VECTOR(low) = LESSER(u, v);
    VECTOR(high) = GREATER(u, v);
}

// For vectors that are each sorted.
INLINE void merge_vectors(global uint *keys, ulong vectors) {
    for (ulong run = 1; run < vectors; run *= 2) {
        for (ulong i = run; i < vectors; i = (i + 1) | run)
            exchange_vectors(keys, i ^ (2 * run - 1), i, true);
        for (ulong step = run / 2; step > 0; step /= 2) {
            for (ulong i = step; i < vectors; i = (i + 1) | step)
                exchange_vectors(keys, i - step, i, false);
        }
        for (ulong i = 0; i < vectors; i++) VECTOR(i) = merge_lanes(VECTOR(i), 16);
    }
}

// It needs room for whole vectors.
INLINE void sort_keys(global uint *keys, ulong count) {
    for (ulong i = 0; 16 * i < count; i++) VECTOR(i) = sort_lanes(VECTOR(i), count - 16 * i);
    merge_vectors(keys, (count + 15) / 16);
}
