// A sparse transposition by counting sort. Each worker takes an equal share of the entries and
// has its own row of `places`: first its count for each minor index, then where those go.

KERNEL count_minors(uint count, global const uint *minors, uint width, global uint *places) {
    global uint *restrict mine = places + (ulong)GROUP * width;
    for (ulong minor = 0; minor < width; minor++) mine[minor] = 0;
    FOR_EACH(k, count) mine[minors[k]]++;
}

// Leaves in `places` how many entries of each minor index earlier workers have.
KERNEL total_counts(uint width, uint workers, global uint *restrict places,
                    global uint *restrict totals) {
    FOR_EACH(minor, width) totals[minor] = 0;
    for (ulong row = 0; row < (ulong)workers * width; row += width) {
        FOR_EACH(minor, width) {
            uint mine = places[row + minor];
            places[row + minor] = totals[minor];
            totals[minor] += mine;
        }
    }
}

KERNEL place_entries(OUTLINE_PARAMS, uint count, global const uint *restrict minors,
                     global const Value *restrict values, uint width, global uint *places,
                     global const uint *restrict out_offsets, global uint *restrict out_indices,
                     global Value *restrict out_values) {
    global uint *restrict next = places + (ulong)GROUP * width;
    for (ulong minor = 0; minor < width; minor++) next[minor] += out_offsets[minor];

    ulong k = share_begin(count, GROUP), end = share_begin(count, GROUP + 1);
    for (uint line = k < end ? line_of(offsets, 0, lines, k) : 0; k < end; line++) {
        uint major = line_ids ? line_ids[line] : line;
        for (ulong line_end = min(end, (ulong)offsets[line + 1]); k < line_end; k++) {
            uint to = next[minors[k]]++;
            out_indices[to] = major;
            if (Value_STORED) out_values[to] = values[k];
        }
    }
}
