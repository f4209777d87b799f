// left[i] = f(left[i], right[i]) at the entries of a sparse `right`, in place. Reports the change
// in the number present. Unless it `writes`, it does only that, and looks for a fault.

#include "map/combiner"

KERNEL update_cells(Bool writes, global uchar *optional present, global Left *values,
                    Slots_Right right, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint change = 0;
    FOR_EACH(k, right.count) {
        uint index = right.indices[k];
        bool had = !present || present[index];
        Out value;
        bool has = f(had, values[index], true, read_Right(right, k), &value);
        if (writes) {
            values[index] = value;
            if (present) present[index] = has;
        }
        change += (uint)has - had;
    }
    report_count(status, change, group_scratch);
}
