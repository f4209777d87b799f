// out[i] = f(left[i], right[i]) at every position.
// The output may be a dense operand's own arrays, since each cell is read before it is written.

KERNEL zip(uint len, SLOTS_PARAMS(left, Left), SLOTS_PARAMS(right, Right),
           global uchar *out_present, global Out *out_values, global uint *status,
           CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    ulong left_at = 0, right_at = 0;
    uint count = 0;
    FOR_EACH(i, len) {
        bool has_left = SEEK(left, LEFT_FORM, i, &left_at);
        bool has_right = SEEK(right, RIGHT_FORM, i, &right_at);
        Left left = read_Left(left_values, value_at(LEFT_FORM, has_left, left_at));
        Right right = read_Right(right_values, value_at(RIGHT_FORM, has_right, right_at));
        Out out;
        bool found = f(has_left, left, has_right, right, &out);
        out_values[i] = out;
        if (DROPS) out_present[i] = found;
        count += found;
    }
    report_count(status, count, group_scratch);
}
