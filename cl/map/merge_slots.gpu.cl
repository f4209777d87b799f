// f(left, right) over the union of two sparse matrices, with a slot for each entry of either.
// Each work-item finds its slot's entry by merge path, so neighbours write neighbouring slots
// however the lines' lengths differ (Green, McColl and Bader, "GPU merge path", 2012). Where both
// have an entry, the left one's slot gets the result.

#include "map/combiner"

#define SLOTS_BEFORE(line) (left.offsets[line] + right.offsets[line])

// The line that holds `slot`, which is `line` or a later one.
INLINE uint line_of_slot(uint slot, uint line, Lines_Left left, Lines_Right right) {
    ulong stride = 1;
    for (; stride < left.lines - line && SLOTS_BEFORE(line + stride) <= slot; stride *= 2)
        line += stride;
    for (stride /= 2; stride > 0; stride /= 2)
        if (stride < left.lines - line && SLOTS_BEFORE(line + stride) <= slot) line += stride;
    return line;
}

KERNEL merge_slots(Lines_Left left, Lines_Right right, global uint *optional out_offsets,
                   global uint *out_indices, Cells_Out out, Status status, Closures closures) {
    GROUP_SCRATCH;
    // The slots before this one hold i entries of the left, and j of the right.
    uint line = 0, i = 0, most = left.count, count = 0;
    FOR_EACH(k, left.count + right.count) {
        const uint slot = k;
        if (out_offsets) line = line_of_slot(slot, line, left, right);
        uint2 lefts = out_offsets ? EXTENT(left, line) : (uint2)(0, left.count);
        uint2 rights = out_offsets ? EXTENT(right, line) : (uint2)(0, right.count);
        i = max(max(i, lefts.x), sub_sat(slot, rights.y));
        most = min(min(most, lefts.y), slot - rights.x);
        while (i < most) {
            uint middle = i + (most - i) / 2;
            bool is_before = left.indices[middle] <= right.indices[slot - 1 - middle];
            i = is_before ? middle + 1 : i;
            most = is_before ? most : middle;
        }
        most = add_sat(i, (uint)GROUP_SIZE);

        uint j = slot - i;
        uint left_index = i < lefts.y ? left.indices[i] : NOWHERE;
        uint right_index = j < rights.y ? right.indices[j] : NOWHERE;
        uint index = min(left_index, right_index);
        bool has_left = left_index == index, has_right = right_index == index;
        bool repeats = i > lefts.x && left.indices[i - 1] == index;
        Out value = {0};
        bool found = !repeats && f(has_left, read_Left(left, has_left ? i : 0), has_right,
                                   read_Right(right, has_right ? j : 0), &value);
        out_indices[slot] = index;
        out.values[slot] = value;
        out.present[slot] = found;
        count += found;
    }
    if (out_offsets) FOR_EACH(k, (ulong)left.lines + 1) out_offsets[k] = SLOTS_BEFORE(k);
    report_count(status, count, group_scratch);
}
