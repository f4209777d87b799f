// f(left, right) over the union of two sparse matrices, with a slot for each entry of either.
// An entry's slot is its own position plus the number of the other's entries before it, which a
// search finds. Where both have an entry, the left one's slot gets the result.

KERNEL merge(SLOTS_PARAMS(left, Left), MAJORS_PARAMS(left), SLOTS_PARAMS(right, Right),
             MAJORS_PARAMS(right), global uint *out_offsets, global uint *out_indices,
             global uchar *out_present, global Out *out_values, global uint *status,
             CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint major = 0, count = 0;
    FOR_EACH_LINE(i, left_count, major, left) {
        uint2 rest = find_line(major, 0, right_count, MAJORS_ARGS(right));
        FOR_EACH_IN_LINE(i) {
            uint index = left_indices[i];
            uint j = rest.x = gallop(right_indices, rest.x, rest.y, index);
            bool has_right = j < rest.y && right_indices[j] == index;
            Right right = read_Right(right_values, has_right ? j : 0);
            Out out;
            bool found = f(true, read_Left(left_values, i), has_right, right, &out);
            out_indices[i + j] = index;
            out_values[i + j] = out;
            out_present[i + j] = found;
            count += found;
        }
    }
    major = 0;
    FOR_EACH_LINE(j, right_count, major, right) {
        uint2 line = find_line(major, 0, left_count, MAJORS_ARGS(left));
        uint i = line.x;
        FOR_EACH_IN_LINE(j) {
            uint index = right_indices[j];
            i = gallop(left_indices, i, line.y, index + 1);
            bool is_alone = i == line.x || left_indices[i - 1] != index;
            const Left absent = {0};
            Out out = {0};
            bool found = is_alone && f(false, absent, true, read_Right(right_values, j), &out);
            out_indices[i + j] = index;
            out_values[i + j] = out;
            out_present[i + j] = found;
            count += found;
        }
    }
    if (out_offsets) {
        FOR_EACH(line, (ulong)left_height + 1) {
            out_offsets[line] = left_offsets[line] + right_offsets[line];
        }
    }
    report_count(status, count, group_scratch);
}
