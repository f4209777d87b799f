// The sum of each line's terms. Each work-item walks a range of equal entries plus lines.
// Ranges end between lines, unless there are `pieces` to leave the parts of a line in.

#define TERM(k, out) term(k, (k) - first, out, TERM_ARGS, CLOSURE_ARGS)

// The sum of terms [k, end) of the line that begins at `first`.
INLINE bool sum_terms(ulong first, ulong k, ulong end, Sum *sum, TERM_PARAMS, CLOSURE_PARAMS) {
    const Sum zero = {0};
    Sum a, b, c, d;
    *sum = zero;
#if SETTLES
    for (bool found = false;; k++) {
        if (k == end) return found;
        if (!TERM(k, &a)) continue;
        found = add(found, *sum, true, a, sum);
        if (found && settled(*sum)) return true;
    }
#else
    if (k == end) return false;
    // Starting from a term lets the compiler drop every flag when none can be absent.
    bool found = TERM(k, sum);
    // Pairing terms keeps the processor from waiting on one long chain of additions.
    for (k++; k + 4 <= end; k += 4) {
        bool has_a = TERM(k, &a), has_b = TERM(k + 1, &b);
        bool has_c = TERM(k + 2, &c), has_d = TERM(k + 3, &d);
        has_a = add(has_a, a, has_b, b, &a);
        has_c = add(has_c, c, has_d, d, &c);
        has_a = add(has_a, a, has_c, c, &a);
        found = add(found, *sum, has_a, a, sum);
    }
    for (; k < end; k++) {
        bool has_a = TERM(k, &a);
        found = add(found, *sum, has_a, a, sum);
    }
    return found;
#endif
}

KERNEL reduce_lines(SEGMENT_PARAMS, global const uchar *wanted, uint wanted_if, TERM_PARAMS,
                    SUMS_PARAMS, global Piece *pieces, global uint *status, CLOSURE_PARAMS) {
    ulong steps = (ulong)lines + offsets[lines];
    ulong from = steps * GROUP / GROUPS, to = steps * (GROUP + 1) / GROUPS;
    ulong line = lines_after(offsets, lines, from), last = lines_after(offsets, lines, to);
    Sum sum = {0};

    if (pieces) {
        for (uint side = 0; side < 2; side++) {
            ulong shared = side ? last : line;
            bool found = false;
            if (shared < lines && (side || line < last) && (!wanted || wanted[shared] == wanted_if)) {
                ulong offset = offsets[shared], first = starts ? starts[shared] : offset;
                ulong begin = max(offset, from - line), end = min((ulong)offsets[shared + 1], to - last);
                found = sum_terms(first, first + begin - offset, first + end - offset, &sum,
                                  TERM_ARGS, CLOSURE_ARGS);
            }
            store_piece(pieces + 2 * GROUP + side, shared, found, sum);
        }
        line++;
    }

    uint count = 0;
    if (wanted || starts) {
        for (; line < last; line++) {
            ulong first = starts ? starts[line] : offsets[line];
            uint length = !wanted || wanted[line] == wanted_if ? offsets[line + 1] - offsets[line] : 0;
            bool found = sum_terms(first, first, first + length, &sum, TERM_ARGS, CLOSURE_ARGS);
            store_sum(line, found, sum, SUMS_ARGS);
            count += found;
        }
    } else {
        for (; line < last; line++) {
            ulong first = offsets[line];
            bool found = sum_terms(first, first, offsets[line + 1], &sum, TERM_ARGS, CLOSURE_ARGS);
            store_sum(line, found, sum, SUMS_ARGS);
            count += found;
        }
    }
    report_count(status, count, 0);
}
