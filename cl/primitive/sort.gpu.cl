// Tiles are ordered in local memory, so that each digit's keys leave in one coalesced run.

enum { DIGIT_BITS = 4 };
#define ITEMS (LOCAL_BYTES / GROUP_SIZE >= 128 ? 7 : 1)
#define TILE (GROUP_SIZE * ITEMS)
// Neighbours count in copies of their own, so that equal digits do not queue at one counter.
#define COPIES (GROUP_SIZE < 32 ? GROUP_SIZE : 32)
// Each work-item scans DIGITS ranks. A word of padding after those keeps them in different banks.
#define RANK(i) ranks[(i) + (i) / DIGITS * 2]
#define OWN_RANK(key) RANK(((key) >> shift & (digits - 1)) * GROUP_SIZE + LANE)

KERNEL count_digits(global const uint *keys, uint count, uint shift, uint digits,
                    global uint *places) {
    local uint counts[DIGITS * COPIES];
    for (uint i = LANE; i < DIGITS * COPIES; i += GROUP_SIZE) counts[i] = 0;
    SYNC();
    FOR_EACH(i, count)
        atomic_inc(counts + (keys[i] >> shift & (digits - 1)) * COPIES + LANE % COPIES);
    SYNC();
    for (uint digit = LANE; digit < digits; digit += GROUP_SIZE) {
        uint sum = 0;
        for (uint copy = 0; copy < COPIES; copy++) sum += counts[digit * COPIES + copy];
        places[digit * GROUPS + GROUP] = sum;
    }
}

KERNEL place_by_digit(global const uint *keys, global const uint *optional order, uint count,
                      uint shift, uint digits, global const uint *places, global uint *out_keys,
                      global uint *out_order) {
    GROUP_SCRATCH;
    local uint tile_keys[TILE];
    local ushort ranked[TILE];                     // the tile's positions, in sorted order
    local ushort ranks[(DIGITS + 2) * GROUP_SIZE]; // by digit, then by work-item
    local uint next[DIGITS], tile_begins[DIGITS + 1];

    for (uint digit = LANE; digit < DIGITS; digit += GROUP_SIZE)
        next[digit] = digit < digits ? places[digit * GROUPS + GROUP] : 0;

    ulong end = share_begin(count, GROUP + 1);
    for (ulong base = share_begin(count, GROUP); base < end; base += TILE) {
        uint size = min(end - base, (ulong)TILE);
        uint mine = min(LANE * ITEMS, size), mine_end = min(mine + ITEMS, size);
        for (uint i = LANE; i < size; i += GROUP_SIZE) tile_keys[i] = keys[base + i];
        for (uint digit = 0; digit < DIGITS; digit++) RANK(digit * GROUP_SIZE + LANE) = 0;
        SYNC();
        for (uint i = mine; i < mine_end; i++) OWN_RANK(tile_keys[i])++;
        SYNC();

        uint sum = 0, total = 0;
        for (uint i = 0; i < DIGITS; i++) sum += RANK(LANE * DIGITS + i);
        uint rank = group_scan(sum, &total, group_scratch);
        for (uint i = LANE * DIGITS; i < (LANE + 1) * DIGITS; i++) {
            if (i % GROUP_SIZE == 0) tile_begins[i / GROUP_SIZE] = rank;
            uint here = RANK(i);
            RANK(i) = rank;
            rank += here;
        }
        if (LANE == 0) tile_begins[DIGITS] = size;
        SYNC();
        for (uint i = mine; i < mine_end; i++) ranked[OWN_RANK(tile_keys[i])++] = i;
        SYNC();

        for (uint i = LANE; i < size; i += GROUP_SIZE) {
            uint from = ranked[i], key = tile_keys[from], digit = key >> shift & (digits - 1);
            uint to = next[digit] + i - tile_begins[digit];
            out_keys[to] = key;
            out_order[to] = order ? order[base + from] : base + from;
        }
        SYNC();
        for (uint digit = LANE; digit < DIGITS; digit += GROUP_SIZE)
            next[digit] += tile_begins[digit + 1] - tile_begins[digit];
    }
}
