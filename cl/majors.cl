// `Majors`: which line each slot of a matrix is in. A matrix has `offsets` for every line, or
// the `majors` of its entries, or neither if it is dense or has a single line.
#define MAJORS_PARAMS(name)                                                  \
    uint name##_height, uint name##_width, global const uint *name##_offsets, \
        global const uint *name##_majors
#define MAJORS_ARGS(name) name##_height, name##_width, name##_offsets, name##_majors

// Moves `*major` on to the line that holds slot `k` of `count`, and returns where that line ends.
INLINE ulong enter_line(uint k, uint count, uint *major, MAJORS_PARAMS(a)) {
    if (a_offsets) {
        *major = line_of(a_offsets, *major, a_height, k);
        return a_offsets[*major + 1];
    }
    *major = a_majors ? a_majors[k] : k / a_width;
    return a_majors ? gallop(a_majors, k, count, *major + 1) : (*major + 1) * a_width;
}

// The entries [x, y) of line `major` of a sparse matrix. They begin no earlier than `from`.
INLINE uint2 find_line(uint major, uint from, uint count, MAJORS_PARAMS(a)) {
    if (a_offsets) return (uint2)(a_offsets[major], a_offsets[major + 1]);
    if (!a_majors) return (uint2)(0, count);
    uint begin = gallop(a_majors, from, count, major);
    return (uint2)(begin, gallop(a_majors, begin, count, major + 1));
}

// FOR_EACH(k, count) as two loops: this one has a turn for each line that the work-item meets,
// and its body must hold a FOR_EACH_IN_LINE.
#define FOR_EACH_LINE(k, count, major, name)                                                 \
    for (ulong k = share_begin(count, GROUP) + LANE, k##_end = share_begin(count, GROUP + 1), \
               k##_stop;                                                                     \
         k < k##_end &&                                                                      \
         (k##_stop = min(k##_end, enter_line(k, count, &major, MAJORS_ARGS(name))));)
#define FOR_EACH_IN_LINE(k) for (; k < k##_stop; k += GROUP_SIZE)
