// Each work-item takes a range with an equal number of entries plus lines.
// Ranges end between lines, unless there are `pieces` to leave the parts of a line in.

#define BATCH 512
// Gathers stall the processor's own prefetching of the terms, so they are fetched this far ahead.
#define AHEAD 256
// Lines that a mask or a list picks lie far apart, so each is fetched this many turns early.
#define LINES_AHEAD 24

#ifdef settled
#define SETTLES 1
#else
#define SETTLES 0
#endif

INLINE bool padded(bool has_term, Sum *value) {
#ifdef IDENTITY_BITS
    *value = OR_IDENTITY(has_term, *value);
#endif
    return has_term;
}
#define TERM(k, into) padded(term(terms, line, k, (k) - first, into, closures), into)
#ifdef IDENTITY_BITS
#define ADD(has_p, p, has_q, q, out) (add(true, p, true, q, out), (has_p) | (has_q))
#else
#define ADD add
#endif

// The sum of terms [k, end) of a line, which begins at `first`.
INLINE bool sum_terms(ulong line, ulong first, ulong k, ulong end, Sum *sum, Terms terms,
                      Closures closures) {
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
    // The terms that do not fill a group of four go first. Starting from a term lets the
    // compiler drop every flag when none can be absent.
    ulong odd = (end - k - 1) % 4;
    bool found, has_terms = k < end;
    PREFETCH_TERMS(k + AHEAD);
    if (MAY_SPECULATE && k + 4 <= HARMLESS_TERMS) {
        // Lengths are unpredictable, so add up four terms regardless and pick a partial sum.
        Sum partial[4];
        uint has_partial = found = TERM(k, &a);
        partial[0] = a;
#pragma unroll
        for (uint i = 1; i < 4; i++) {
            bool has_b = TERM(k + i, &b);
            found = ADD(found, a, has_b, b, &a);
            partial[i] = a;
            has_partial |= found << i;
        }
        *sum = partial[odd];
        found = has_partial >> odd & 1;
    } else {
        if (!has_terms) return false;
        found = TERM(k, sum);
        for (ulong i = 1; i <= odd; i++) {
            bool has_a = TERM(k + i, &a);
            found = ADD(found, *sum, has_a, a, sum);
        }
    }
    // Pairing terms keeps the processor from waiting on one long chain of additions.
    for (k += odd + 1; k < end; k += 4) {
        PREFETCH_TERMS(k + AHEAD);
        bool has_a = TERM(k, &a), has_b = TERM(k + 1, &b);
        bool has_c = TERM(k + 2, &c), has_d = TERM(k + 3, &d);
        has_a = ADD(has_a, a, has_b, b, &a);
        has_c = ADD(has_c, c, has_d, d, &c);
        has_a = ADD(has_a, a, has_c, c, &a);
        found = ADD(found, *sum, has_a, a, sum);
    }
    return found & has_terms;
#endif
}

// Sums the wanted lines among [begin, stop), and counts the sums. Each of its three loops has
// loads that the processor can overlap, which one loop with all their branches would not.
INLINE uint sum_batch(ulong begin, ulong stop, global const uint *offsets,
                      global const uint *firsts, Filter filter, Terms terms, Cells_Sum out,
                      Cells_Sum onto, Closures closures) {
    uint batch[BATCH], resume_at[BATCH], count = 0;
    ulong listed = 0, ready = 0, fetched = 0;
    Sum sum;
    #ifdef combine
    for (ulong line = begin; line < stop; line++) STORE(line, false, (Sum){0});
#else
    if (out.present) for (ulong line = begin; line < stop; line++) out.present[line] = 0;
#endif
    if (!filter.present) for (ulong line = begin; line < stop; line++) batch[listed++] = line;
    else for (ulong line = begin; line < stop; line++) {
        batch[listed] = line;
        listed += allows_cell(filter, line) & (offsets[line + 1] > offsets[line]);
    }
    for (ulong i = 0; i < listed; i++) {
        for (; fetched < min(i + LINES_AHEAD, listed); fetched++) {
            PREFETCH_TERMS(firsts[batch[fetched]]);
            PREFETCH_TERMS(firsts[batch[fetched]] + 12);
        }
        ulong line = batch[i], first = firsts[line], k = first;
        ulong end = first + offsets[line + 1] - offsets[line];
        while (SETTLES && k < end && !TERM(k, &sum)) k++;
        batch[ready] = line;
        resume_at[ready] = k;
        ready += k < end;
    }
    for (ulong i = 0; i < ready; i++) {
        ulong line = batch[i], first = firsts[line];
        ulong end = first + offsets[line + 1] - offsets[line];
        bool found = sum_terms(line, first, resume_at[i], end, &sum, terms, closures);
        count += STORE(line, found, sum);
    }
    return count;
}

// It tests the `filter` only if that has flags.
KERNEL reduce_lines(Segments segments, Filter filter, Terms terms, Cells_Sum out, Cells_Sum onto,
                    global Piece *optional pieces, Status status, Closures closures) {
    const uint lines = segments.lines;
    global const uint *offsets = segments.offsets, *starts = segments.starts;
    ulong steps = (ulong)lines + offsets[lines];
    ulong from = steps * GROUP / GROUPS, to = steps * (GROUP + 1) / GROUPS;
    ulong line = lines_after(offsets, lines, from), last = lines_after(offsets, lines, to);
    Sum sum = {0};

    if (pieces) {
        for (uint side = 0; side < 2; side++) {
            ulong shared = side ? last : line;
            bool found = false;
            if (shared < lines && (side || line < last) &&
                (!filter.present || allows_cell(filter, shared))) {
                ulong offset = offsets[shared], first = starts ? starts[shared] : offset;
                ulong begin = max(offset, from - line);
                ulong end = min((ulong)offsets[shared + 1], to - last);
                found = sum_terms(shared, first, first + begin - offset, first + end - offset, &sum,
                                  terms, closures);
            }
            store_piece(pieces + 2 * GROUP + side, shared, found, sum);
        }
        line++;
    }

    uint count = 0;
    if (filter.present || starts) {
        for (; line < last; line += BATCH)
            count += sum_batch(line, min(last, line + BATCH), offsets, starts ? starts : offsets,
                               filter, terms, out, onto, closures);
    } else {
        for (; line < last; line++) {
            ulong first = offsets[line], end = offsets[line + 1];
            bool found = sum_terms(line, first, first, end, &sum, terms, closures);
            count += STORE(line, found, sum);
        }
    }
    report_count(status, count, 0);
}
