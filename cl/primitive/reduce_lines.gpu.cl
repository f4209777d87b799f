// Merge path: each entry and each end of a line is one step,
// and every work-item takes equally many. Terms are computed with coalesced loads into local
// memory, and a segmented scan in two levels joins the lines that work-items share.

// As many steps as local memory allows, and an odd number, which avoids bank conflicts.
extern uint MOST_STEPS;
#define FITTING_STEPS ((LOCAL_BYTES / GROUP_SIZE - sizeof(Sum) - 16) / (sizeof(Sum) + 7))
#define STEPS ((uint)(FITTING_STEPS >= MOST_STEPS ? MOST_STEPS : FITTING_STEPS >= 3 ? 3 : 1))
#define TILE (GROUP_SIZE * STEPS)

// How far into a line one work-item looks for a sum that is settled.
#define PROBE_LENGTH 64

#ifdef settled
// Early exit: shortens each selected line to the terms that settle its sum.
KERNEL cut_settled(Selection selection, Terms terms, Closures closures) {
    FOR_EACH(line, selection.lines) {
        Sum sum = {0}, next;
        bool found = false;
        uint first = selection.starts[line];
        uint probed = min(selection.offsets[line], (uint)PROBE_LENGTH);
        for (uint position = 0; position < probed; position++) {
            bool has = term(terms, line, first + position, position, &next, closures);
            found = add(found, sum, has, next, &sum);
            if (found && settled(sum)) {
                selection.offsets[line] = position + 1;
                break;
            }
        }
    }
}
#endif

// `lines_after` within a tile, whose line i ends before its entry ends[i].
INLINE uint tile_lines_after(local const uint *ends, uint steps) {
    uint begin = 0, end = steps;
    while (begin < end) {
        uint middle = (begin + end) / 2;
        bool ended = ends[middle] < steps - middle;
        begin = ended ? middle + 1 : begin;
        end = ended ? end : middle;
    }
    return begin;
}

// `lines_after` by a whole work-group, which probes side by side.
INLINE uint group_lines_after(global const uint *offsets, uint lines, ulong steps, local uint *scratch) {
    ulong begin = 0, end = lines;
    do {
        ulong stride = (end - begin + GROUP_SIZE) / (GROUP_SIZE + 1), probe = begin + (LANE + 1) * stride - 1;
        uint ended = group_sum(probe < end && offsets[probe + 1] + probe < steps, scratch);
        begin += ended * stride;
        if (ended < GROUP_SIZE) end = min(end, begin + stride - 1);
    } while (begin < end);
    return begin;
}

// In a round, each work-item adds up a run of terms. The first line that it ends, its head, may have
// begun with an earlier one, and its tail goes on in a later one. The first work-item's `carry` is what
// earlier rounds hold of the line.
#define TAILS                    \
    local Sum tails[GROUP_SIZE]; \
    local uchar has_tail[GROUP_SIZE], tail_is_whole[GROUP_SIZE]

#define BEGIN_SUMS                \
    Sum sum = carry, head = zero; \
    bool found = LANE == 0 && has_carry, has_head = false

#define END_LINE(index, is_head)                    \
    {                                               \
        uint ended = index;                         \
        if (is_head) head = sum, has_head = found;  \
        else count += STORE(ended, found, sum);     \
        sum = zero, found = false;                  \
    }

// Once each run of work-items' tails is scanned: puts before a sum all of its line that those below
// `lane` hold.
#define ADD_TAILS_BEFORE(lane, found, sum)                                              \
    for (uint end = lane; end > 0; end = tail_is_whole[end - 1] ? 0 : (end - 1) / SCAN_RUN * SCAN_RUN) \
        found = add(has_tail[end - 1], tails[end - 1], found, sum, &sum)

// Ends a round: stores the heads, and finds the carry.
#define JOIN_TAILS(ends_a_line, head_line)                                                  \
    tails[LANE] = sum;                                                                      \
    has_tail[LANE] = found;                                                                 \
    tail_is_whole[LANE] = ends_a_line;                                                      \
    SYNC();                                                                                 \
    for (uint i = LANE * SCAN_RUN + 1; LANE < SCAN_RUNS && i % SCAN_RUN > 0; i++) {         \
        if (tail_is_whole[i]) continue;                                                     \
        has_tail[i] = add(has_tail[i - 1], tails[i - 1], has_tail[i], tails[i], &sum);      \
        tails[i] = sum;                                                                     \
        tail_is_whole[i] = tail_is_whole[i - 1];                                            \
    }                                                                                       \
    SYNC();                                                                                 \
    if (ends_a_line) {                                                                      \
        ADD_TAILS_BEFORE(LANE, has_head, head);                                             \
        if (pieces && head_line == first_line) store_piece(pieces + 2 * GROUP, first_line, has_head, head); \
        else count += STORE(head_line, has_head, head);                                     \
    }                                                                                       \
    has_carry = false;                                                                      \
    ADD_TAILS_BEFORE(LANE == 0 ? GROUP_SIZE : 0, has_carry, carry)

// Ends a share, which stops within this line.
#define LEAVE_PIECES(line)                                                          \
    if (pieces && LANE == 0) {                                                      \
        if (line == first_line) store_piece(pieces + 2 * GROUP, line, false, zero); \
        store_piece(pieces + 2 * GROUP + 1, line, has_carry, carry);                \
    }

// The lines that the `filter` rules out must have been emptied.
KERNEL reduce_lines(Segments segments, Filter filter, Terms terms, Cells_Sum out, Cells_Sum onto,
                    global Piece *optional pieces, Status status, Closures closures) {
    GROUP_SCRATCH;
    local uint ends[TILE];
    local ushort owners[TILE];
    local Sum tile_terms[TILE];
    local uchar has_term[TILE];
    TAILS;

    const Sum zero = {0};
    const uint lines = segments.lines;
    global const uint *offsets = segments.offsets, *starts = segments.starts;
    ulong steps = (ulong)lines + offsets[lines];
    // Shares are whole tiles, if there are enough of those.
    ulong unit = steps / GROUPS >= TILE ? TILE : 1, units = (steps + unit - 1) / unit;
    ulong from = units * GROUP / GROUPS * unit, to = min(units * (GROUP + 1) / GROUPS * unit, steps);
    const uint first_line = group_lines_after(offsets, lines, from, group_scratch);
    uint line = first_line, count = 0;
    Sum carry = zero;
    bool has_carry = false;

    for (ulong step = from; step < to; step += TILE) {
        uint entry = step - line, size = min(to - step, (ulong)TILE);
        // A work-item stops reading at its first line that ends beyond the tile.
        for (uint i = LANE, end = 0; i < size; i += GROUP_SIZE)
            ends[i] = end = end < size && i < lines - line ? offsets[line + i + 1] - entry : NOWHERE;
        SYNC();

        // Say which line each entry is in, then compute the terms side by side.
        uint mine = min(LANE * STEPS, size), my_steps = min(STEPS, size - mine);
        uint my_line = tile_lines_after(ends, mine), tile_lines = tile_lines_after(ends, size);
        for (uint s = 0, l = my_line, e = mine - my_line; s < my_steps; s++) {
            if (e < ends[l]) owners[e++] = l;
            else l++;
        }
        SYNC();
        // Past the end, the last term is computed again, so that no load waits behind a branch.
        const uint entries = size - tile_lines, before = entry - offsets[line];
#pragma unroll
        for (uint s = 0; s < STEPS; s++) {
            if (entries == 0) break;
            uint e = min(s * GROUP_SIZE + LANE, entries - 1), l = owners[e];
            uint position = l ? e - ends[l - 1] : e + before;
            uint k = starts ? starts[line + l] + position : entry + e;
            Sum value = zero;
            has_term[s * GROUP_SIZE + LANE] = term(terms, line + l, k, position, &value, closures);
            tile_terms[s * GROUP_SIZE + LANE] = value;
        }
        SYNC();

        BEGIN_SUMS;
        uint l = my_line;
        for (uint s = 0, e = mine - my_line; s < my_steps; s++) {
            if (e < ends[l]) {
                found = add(found, sum, has_term[e], tile_terms[e], &sum);
                e++;
            } else END_LINE(line + l, l++ == my_line)
        }
        JOIN_TAILS(l > my_line, line + my_line);
        line += tile_lines;
    }
    LEAVE_PIECES(line);
    report_count(status, count, group_scratch);
}
