// A tile of the steps at a time, in local memory. It has a slot for each entry of either operand,
// whose work-item finds that entry by merge path (Green, McColl and Bader, "GPU merge path", 2012).
// Where both have an entry, the left one's slot gets the result.

extern uint ITEMS;
#define TILE (GROUP_SIZE * (LOCAL_BYTES / GROUP_SIZE >= 24 * ITEMS ? ITEMS : 2))

// Its line t ends before its left entry left_ends[t], and its right entry right_ends[t].
struct Tile {
    uint left_ends[TILE], right_ends[TILE], lefts[TILE], rights[TILE];
};

#define END_SLOT(t) (tile->left_ends[t] + tile->right_ends[t])

// How many of its first `lines` end within so many steps, of which each end is `for_an_end`.
INLINE uint lines_within(local const struct Tile *tile, uint lines, uint steps, uint for_an_end) {
    uint begin = 0;
    while (begin < lines) {
        uint middle = (begin + lines) / 2;
        bool ended = (ulong)END_SLOT(middle) + for_an_end * (middle + 1) <= steps;
        begin = ended ? middle + 1 : begin;
        lines = ended ? lines : middle;
    }
    return begin;
}

// The left entries before `slot`, which is in line t; and whether the slot repeats the last of them.
INLINE uint2 lefts_before(local const struct Tile *tile, uint t, uint slot) {
    const uint first = t ? tile->left_ends[t - 1] : 0, right_end = tile->right_ends[t];
    uint i = max(first, sub_sat(slot, right_end));
    for (uint end = min(tile->left_ends[t], slot - (t ? tile->right_ends[t - 1] : 0)); i < end;) {
        uint middle = (i + end) / 2;
        bool is_before = tile->lefts[middle] <= tile->rights[slot - 1 - middle];
        i = is_before ? middle + 1 : i;
        end = is_before ? end : middle;
    }
    return (uint2)(i, i > first && slot - i < right_end && tile->lefts[i - 1] == tile->rights[slot - i]);
}

KERNEL merge_shares(Lines_Left left, Lines_Right right, Bool visits_left_only,
                    Bool visits_right_only, global uint *optional restrict out_offsets,
                    Entries_Out restrict out, global Share *shares, Status status,
                    Closures closures) {
    GROUP_SCRATCH;
    local struct Tile own_tile;
    local struct Tile *tile = &own_tile;
    local ushort kept_before[TILE];
    const uint3 from = cut(GROUP, left, right), until = cut(GROUP + 1, left, right);
    const uint start = from.y + (visits_right_only ? from.z : 0);
    uint line = from.x, i = from.y, j = from.z, to = start;
    do {
        const uint ending = until.x - line;
        const uint steps = min((ulong)ending + (until.y - i) + (until.z - j), TILE - 1ul);
        for (uint t = LANE; t <= min(steps, ending); t += GROUP_SIZE) {
            tile->left_ends[t] = (t < ending ? LINE_BEGIN(left, line + t + 1) : until.y) - i;
            tile->right_ends[t] = (t < ending ? LINE_BEGIN(right, line + t + 1) : until.z) - j;
        }
        SYNC();
        const uint lines = lines_within(tile, min(steps, ending), steps, 1), slots = steps - lines;
        for (uint k = LANE; k <= slots; k += GROUP_SIZE) {
            if (k < tile->left_ends[lines]) tile->lefts[k] = left.indices[i + k];
            if (k < tile->right_ends[lines]) tile->rights[k] = right.indices[j + k];
        }
        SYNC();

        uint kept = 0, begun = 0;
        do {
            uint slot = begun + LANE, index = 0;
            Out value = {0};
            bool found = false;
            if (slot < slots) {
                uint t = lines_within(tile, lines, slot, 0);
                uint2 before = lefts_before(tile, t, slot);
                uint l = before.x, r = slot - l;
                uint left_index = l < tile->left_ends[t] ? tile->lefts[l] : NOWHERE;
                uint right_index = r < tile->right_ends[t] ? tile->rights[r] : NOWHERE;
                index = min(left_index, right_index);
                bool has_left = left_index == index, has_right = right_index == index;
                found = !before.y && (has_left || visits_right_only) && (has_right || visits_left_only) &&
                        f(has_left, read_Left(left, has_left ? i + l : 0), has_right,
                          read_Right(right, has_right ? j + r : 0), &value);
            }
            uint place = group_scan(found, &kept, group_scratch);
            kept_before[slot] = place;
            if (found) out.indices[to + place] = index;
            if (found) out.values[to + place] = value;
        } while ((begun += GROUP_SIZE) <= slots);
        SYNC();

        for (uint t = LANE; out_offsets && t < lines; t += GROUP_SIZE)
            out_offsets[line + t + 1] = to + kept_before[END_SLOT(t)];
        // The next tile does not begin with a repeat.
        const uint2 taken = lefts_before(tile, lines, slots);
        SYNC();
        line += lines;
        i += taken.x;
        j += slots - taken.x + taken.y;
        to += kept;
    } while ((line < until.x) | (i < until.y) | (j < until.z));

    if (out_offsets && GROUP == 0 && LANE == 0) out_offsets[0] = 0;
    if (LANE == 0) shares[GROUP] = (Share){from.x, until.x, start, to - start};
    report_count(status, LANE == 0 ? to - start : 0, group_scratch);
}
