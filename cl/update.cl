// left[i] = f(left[i], right[i]) at the entries of a sparse `right`, in place. Reports the change
// in the number present. Unless it `writes`, it does only that, and looks for a fault.

KERNEL update(uint writes, global uchar *left_present, global Left *left_values,
              SLOTS_PARAMS(right, Right), global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint change = 0;
    FOR_EACH(k, right_count) {
        uint index = right_indices[k];
        bool had = !left_present || left_present[index];
        Out out;
        bool has = f(had, left_values[index], true, read_Right(right_values, k), &out);
        if (writes) {
            left_values[index] = out;
            if (left_present) left_present[index] = has;
        }
        change += (uint)has - had;
    }
    report_count(status, change, group_scratch);
}
