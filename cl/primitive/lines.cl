// Going through a matrix's lines by an outline that may lack offsets. With `ids`, those then give
// the line of each entry. With neither, every line is `width` long.

// Moves `*line` on to the one that holds slot `k` of `count`, and returns where that ends.
INLINE ulong enter_line(uint k, uint count, uint *line, Outline outline) {
    if (outline.offsets) {
        *line = line_of(outline.offsets, *line, outline.lines, k);
        return outline.offsets[*line + 1];
    }
    *line = outline.ids ? outline.ids[k] : k / outline.width;
    return outline.ids ? gallop(outline.ids, k, count, *line + 1) : (*line + 1) * outline.width;
}

// The entries [x, y) of a line of a sparse matrix. They begin no earlier than `from`.
INLINE uint2 find_line(uint line, uint from, uint count, Outline outline) {
    if (outline.offsets) return (uint2)(outline.offsets[line], outline.offsets[line + 1]);
    if (!outline.ids) return (uint2)(0, count);
    uint begin = gallop(outline.ids, from, count, line);
    return (uint2)(begin, gallop(outline.ids, begin, count, line + 1));
}

// FOR_EACH(k, count) as two loops: this one has a turn for each line that the work-item meets,
// and its body must hold a FOR_EACH_IN_LINE.
#define FOR_EACH_LINE(k, count, line, outline)                                                \
    for (ulong k = share_begin(count, GROUP) + LANE, k##_end = share_begin(count, GROUP + 1), \
               k##_stop;                                                                      \
         k < k##_end && (k##_stop = min(k##_end, enter_line(k, count, &line, outline)));)
#define FOR_EACH_IN_LINE(k) for (; k < k##_stop; k += GROUP_SIZE)
#define SKIP_LINE(k) (k += (k##_stop - k + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE)
