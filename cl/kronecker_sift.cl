// Tries pairs of a Kronecker product, and keeps those that give an entry, in no order. A run is one
// left entry with up to RUN consecutive right ones. Neighbouring work-items take the same right ones.

#define FACTOR_PARAMS(name, T) \
    uint name##_is_present, global const uint *name##_majors, SLOTS_PARAMS(name, T)

#define TRY_PAIR(a, b, out)                                          \
    f(left_is_present, read_Left(left_values, a), right_is_present, \
      read_Right(right_values, b), out)

// Counts the entries of `runs` runs from `first` on or, given `filled`, writes them from there on.
KERNEL sift_pairs(FACTOR_PARAMS(left, Left), FACTOR_PARAMS(right, Right), uint right_height,
                  uint right_width, ulong first, uint runs, global uint *filled,
                  global uint *out_majors, global uint *out_indices, global Out *out_values,
                  global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint count = 0;
    FOR_EACH(run, runs) {
        uint a = (first + run) % left_count, found = 0;
        ulong begin = (first + run) / left_count * RUN, end = min(begin + RUN, (ulong)right_count);
        for (ulong b = begin; b < end; b++) {
            Out out;
            found += TRY_PAIR(a, b, &out);
        }
        count += found;
        if (!filled || found == 0) continue;
        uint to = atomic_add(filled, found);
        for (ulong b = begin; b < end; b++) {
            Out out;
            if (!TRY_PAIR(a, b, &out)) continue;
            out_majors[to] = left_majors[a] * right_height + right_majors[b];
            out_indices[to] = left_indices[a] * right_width + right_indices[b];
            out_values[to++] = out;
        }
    }
    report_count(status, count, group_scratch);
}
