// Between the two ways to say which line each entry is in: its index, or each line's offset.

KERNEL multiples(ulong count, uint step, global uint *out) {
    FOR_EACH(i, count) out[i] = i * step;
}

KERNEL find_offsets(global const uint *majors, uint count, uint lines, global uint *offsets) {
    uint k = 0;
    FOR_EACH(line, (ulong)lines + 1) offsets[line] = k = gallop(majors, k, count, line);
}

// Flags each entry that begins a line, and the end of the last.
KERNEL flag_beginnings(global const uint *majors, uint count, global uchar *begins) {
    FOR_EACH(k, (ulong)count + 1) begins[k] = k == 0 || k == count || majors[k] != majors[k - 1];
}

KERNEL expand_lines(OUTLINE_PARAMS, uint count, global uint *majors) {
    uint line = 0;
    FOR_EACH(k, count) {
        line = line_of(offsets, line, lines, k);
        majors[k] = line_ids ? line_ids[line] : line;
    }
}

// profile[0] is the length of the longest line, and profile[1] the number that are not empty.
KERNEL profile_lines(OUTLINE_PARAMS, global uint *profile) {
    GROUP_SCRATCH;
    uint longest = 0, occupied = 0;
    FOR_EACH(line, lines) {
        uint length = offsets[line + 1] - offsets[line];
        longest = max(longest, length);
        occupied += length > 0;
    }
    longest = group_max(longest, group_scratch);
    if (LANE == 0) atomic_max(profile, longest);
    report_count(profile, occupied, group_scratch);
}
