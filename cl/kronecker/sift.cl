// Tries pairs of a Kronecker product, and keeps those that give an entry, in no order. A run is one
// left entry with up to RUN consecutive right ones. Neighbouring work-items take the same ones.

#include "map/combiner"
enum { RUN = 1024 };

// Each side is an operand's entries, or else its absent positions.
typedef struct {
    Slots_Left left;
    Slots_Right right;
    global const uint *left_majors;
    global const uint *right_majors;
    Bool has_left, has_right;
    uint right_height, right_width;
} Sides;

#define TRY_PAIR(a, b, into) \
    f(sides.has_left, read_Left(left, a), sides.has_right, read_Right(right, b), into)

// Counts the entries of `runs` runs from `first` on or, given `filled`, writes them from there on.
KERNEL sift_pairs(Sides sides, ulong first, uint runs, global uint *optional filled,
                  global uint *out_majors, Entries_Out out, Status status, Closures closures) {
    GROUP_SCRATCH;
    const Slots_Left left = sides.left;
    const Slots_Right right = sides.right;
    uint count = 0;
    Out value;
    FOR_EACH(run, runs) {
        uint a = (first + run) % left.count, found = 0;
        ulong begin = (first + run) / left.count * RUN, end = min(begin + RUN, (ulong)right.count);
        for (ulong b = begin; b < end; b++) found += TRY_PAIR(a, b, &value);
        count += found;
        if (!filled || found == 0) continue;
        uint to = atomic_add(filled, found);
        for (ulong b = begin; b < end; b++) {
            if (!TRY_PAIR(a, b, &value)) continue;
            out_majors[to] = sides.left_majors[a] * sides.right_height + sides.right_majors[b];
            out.indices[to] = left.indices[a] * sides.right_width + right.indices[b];
            out.values[to++] = value;
        }
    }
    report_count(status, count, group_scratch);
}
