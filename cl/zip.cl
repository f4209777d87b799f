// out[slot] = f(left[index], right[index]), where index is indices[slot], or else the slot itself.
// The output may be an operand's own arrays, since each slot is read before it is written.
// MERGED indices may hold one twice, and the second is then dropped.

KERNEL zip(uint slots, global const uint *indices, SLOTS_PARAMS(left, Left),
           SLOTS_PARAMS(right, Right), global uchar *out_present, global Out *out_values,
           global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    ulong left_at = 0, right_at = 0;
    uint count = 0;
    FOR_EACH(slot, slots) {
        ulong index = LISTED ? indices[slot] : slot;
        bool has_left = SEEK(left, LEFT_FORM, slot, index, &left_at);
        bool has_right = SEEK(right, RIGHT_FORM, slot, index, &right_at);
        Left left = read_Left(left_values, value_at(LEFT_FORM, has_left, left_at));
        Right right = read_Right(right_values, value_at(RIGHT_FORM, has_right, right_at));
        Out out;
        bool found = f(has_left, left, has_right, right, &out);
        if (MERGED && slot > 0) found &= indices[slot - 1] != index;
        out_values[slot] = out;
        if (DROPS) out_present[slot] = found;
        count += found;
    }
    report_count(status, count, group_scratch);
}
