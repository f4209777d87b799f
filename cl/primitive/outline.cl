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

KERNEL expand_lines(Outline outline, uint count, global uint *majors) {
    uint line = 0;
    FOR_EACH(k, count) {
        line = line_of(outline.offsets, line, outline.lines, k);
        majors[k] = ID_OF(outline, line);
    }
}

typedef struct {
    uint longest;
    // How many lines are not empty.
    uint occupied;
} Profile;

KERNEL profile_lines(Outline outline, global Profile *profile) {
    GROUP_SCRATCH;
    uint longest = 0, occupied = 0;
    FOR_EACH(line, outline.lines) {
        uint length = outline.offsets[line + 1] - outline.offsets[line];
        longest = max(longest, length);
        occupied += length > 0;
    }
    longest = group_max(longest, group_scratch);
    if (LANE == 0) atomic_max(&profile->longest, longest);
    add_up(&profile->occupied, occupied, group_scratch);
}
