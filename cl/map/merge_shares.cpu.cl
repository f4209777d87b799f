// A work-item steps through both lines at once.

#include "map/window"

// `f`, where the sides present are a coin toss. Within `f`, selecting a float may be a branch, so
// this works out all three cases and takes one.
INLINE bool f_of_any(bool has_left, Left left, bool has_right, Right right, Out *out,
                     Closures closures) {
    if (!MAY_SPECULATE) return f(has_left, left, has_right, right, out);
    Out outs[3];
    uint found = f(true, left, false, right, outs) | f(false, left, true, right, outs + 1) << 1 |
                 f(true, left, true, right, outs + 2) << 2;
    uint taken = has_left + 2 * has_right - 1;
    *out = outs[taken];
    return found >> taken & 1;
}
#define F_OF_ANY(has_left, left, has_right, right, out) \
    f_of_any(has_left, left, has_right, right, out, closures)

// Writes a result whether or not it is present, and moves on only if it is.
#define EMIT(apply, index, has_left, left_at, has_right, right_at)        \
    do {                                                                  \
        Out value;                                                        \
        bool found = apply(has_left, read_Left(left, left_at), has_right, \
                           read_Right(right, right_at), &value);          \
        out.indices[to] = index;                                          \
        out.values[to] = value;                                           \
        to += found;                                                      \
    } while (false)

KERNEL merge_shares(Lines_Left left, Lines_Right right, Bool visits_left_only,
                    Bool visits_right_only, global uint *optional restrict out_offsets,
                    Entries_Out restrict out, global Share *shares, Status status,
                    Closures closures) {
    uint3 from = cut(GROUP, left, right), until = cut(GROUP + 1, left, right);
    ulong i = from.y, j = from.z, start = i + (visits_right_only ? j : 0), to = start;
    for (uint line = from.x; line <= until.x && line < left.lines; line++) {
        ulong i_end = min(LINE_BEGIN(left, line + 1), until.y);
        ulong j_end = min(LINE_BEGIN(right, line + 1), until.z);
        // Operands often have the same pattern, and a branch then predicts every step.
        for (; i < i_end && j < j_end && left.indices[i] == right.indices[j]; i++, j++) {
            EMIT(f, left.indices[i], true, i, true, j);
        }
        // Where only left entries matter, ranking each is quicker than stepping through both.
        for (; !visits_right_only && i < i_end && j < j_end; j += WINDOW) {
            uint window[WINDOW], last = right.indices[min(j + WINDOW, j_end) - 1];
            load_window(window, right.indices, j, j_end);
            for (; i < i_end && left.indices[i] <= last; i++) {
                uint index = left.indices[i];
                ulong at = j + rank_in_window(window, index);
                EMIT(f, index, true, i, right.indices[at] == index, at);
            }
        }
        // Which side comes next is a coin toss, so it is computed.
        while (i < i_end && j < j_end) {
            uint left_index = left.indices[i], right_index = right.indices[j];
            bool has_left = left_index <= right_index, has_right = right_index <= left_index;
            EMIT(F_OF_ANY, min(left_index, right_index), has_left, i, has_right, j);
            i += has_left;
            j += has_right;
        }
        for (; visits_left_only && i < i_end; i++) EMIT(f, left.indices[i], true, i, false, 0);
        for (; visits_right_only && j < j_end; j++) EMIT(f, right.indices[j], false, 0, true, j);
        i = i_end;
        j = j_end;
        if (out_offsets && line < until.x) out_offsets[line + 1] = to;
    }
    if (out_offsets && GROUP == 0) out_offsets[0] = 0;
    shares[GROUP] = (Share){from.x, until.x, start, to - start};
    report_count(status, to - start, 0);
}
