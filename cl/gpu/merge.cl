// f(left, right) over the union of two sparse matrices, with a slot for each entry of either.
// Each work-item finds its slot's entry by merge path, so neighbours write neighbouring slots
// however the lines' lengths differ. Where both have an entry, the left one's slot gets the result.

#define SLOTS_BEFORE(line) (left_offsets[line] + right_offsets[line])

// The line that holds `slot`, which is `line` or a later one.
INLINE uint line_of_slot(uint slot, uint line, uint lines, global const uint *left_offsets,
                         global const uint *right_offsets) {
    ulong stride = 1;
    for (; stride < lines - line && SLOTS_BEFORE(line + stride) <= slot; stride *= 2)
        line += stride;
    for (stride /= 2; stride > 0; stride /= 2)
        if (stride < lines - line && SLOTS_BEFORE(line + stride) <= slot) line += stride;
    return line;
}

KERNEL merge(SLOTS_PARAMS(left, Left), MAJORS_PARAMS(left), SLOTS_PARAMS(right, Right),
             MAJORS_PARAMS(right), global uint *out_offsets, global uint *out_indices,
             global uchar *out_present, global Out *out_values, global uint *status,
             CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    // The slots before this one hold i entries of the left, and j of the right.
    uint line = 0, i = 0, most = left_count, count = 0;
    FOR_EACH(k, left_count + right_count) {
        const uint slot = k;
        if (out_offsets) line = line_of_slot(slot, line, left_height, left_offsets, right_offsets);
        uint2 lefts = find_line(line, 0, left_count, MAJORS_ARGS(left));
        uint2 rights = find_line(line, 0, right_count, MAJORS_ARGS(right));
        i = max(max(i, lefts.x), sub_sat(slot, rights.y));
        most = min(min(most, lefts.y), slot - rights.x);
        while (i < most) {
            uint middle = i + (most - i) / 2;
            bool is_before = left_indices[middle] <= right_indices[slot - 1 - middle];
            i = is_before ? middle + 1 : i;
            most = is_before ? most : middle;
        }
        most = add_sat(i, (uint)GROUP_SIZE);

        uint j = slot - i;
        uint left_index = i < lefts.y ? left_indices[i] : NOWHERE;
        uint right_index = j < rights.y ? right_indices[j] : NOWHERE;
        uint index = min(left_index, right_index);
        bool has_left = left_index == index, has_right = right_index == index;
        bool repeats = i > lefts.x && left_indices[i - 1] == index;
        Out out = {0};
        bool found = !repeats && f(has_left, read_Left(left_values, has_left ? i : 0), has_right,
                                   read_Right(right_values, has_right ? j : 0), &out);
        out_indices[slot] = index;
        out_values[slot] = out;
        out_present[slot] = found;
        count += found;
    }
    if (out_offsets) FOR_EACH(k, (ulong)left_height + 1) out_offsets[k] = SLOTS_BEFORE(k);
    report_count(status, count, group_scratch);
}
