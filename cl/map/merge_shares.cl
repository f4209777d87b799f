// f(left, right) over two sparse matrices, by merging their lines. Each entry and each end of a
// line is one step, and the steps are cut into equal shares, in the middle of a line if need be.
// A share writes where it could begin if nothing before it were dropped or merged, and
// `close_gaps` then moves the shares together. The operands hold the same lines, and have no offsets
// if that is a single one.

#include "map/share"
#include "map/combiner"

INLINE uint line_begin(uint line, uint count, global const uint *offsets) {
    return offsets ? offsets[line] : line ? count : 0;
}
#define LINE_BEGIN(name, line) line_begin(line, name.count, name.offsets)

// Where share `group` begins, as (line, left entry, right entry). Equal indices stay together.
INLINE uint3 cut(uint group, Lines_Left left, Lines_Right right) {
    const uint lines = left.lines;
    if (group == GROUPS) return (uint3)(lines, left.count, right.count);
    ulong steps = ((ulong)left.count + right.count + lines) * group / GROUPS;
    uint line = 0;
    for (uint last = lines - 1; line < last;) {
        uint middle = last - (last - line) / 2;
        bool begun = (ulong)left.offsets[middle] + right.offsets[middle] + middle <= steps;
        line = begun ? middle : line;
        last = begun ? last : middle - 1;
    }
    uint entries = steps - line, left_begin = LINE_BEGIN(left, line);
    uint right_end = LINE_BEGIN(right, line + 1), i = max(left_begin, sub_sat(entries, right_end));
    for (uint end = min(LINE_BEGIN(left, line + 1), entries - LINE_BEGIN(right, line)); i < end;) {
        uint middle = i + (end - i) / 2;
        bool is_taken = left.indices[middle] <= right.indices[entries - middle - 1];
        i = is_taken ? middle + 1 : i;
        end = is_taken ? end : middle;
    }
    uint j = entries - i;
    bool splits = i > left_begin && j < right_end && left.indices[i - 1] == right.indices[j];
    return (uint3)(line, i, j + splits);
}
