// Tiles are ordered in local memory, by half a digit at a time, so that each digit's keys leave in
// one coalesced run.

enum { DIGIT_BITS = 8 };
extern uint MOST_ITEMS;
#define ITEMS (LOCAL_BYTES / GROUP_SIZE >= 128 && LOCAL_BYTES > 4096 ? MOST_ITEMS : 1)
#define TILE (GROUP_SIZE * ITEMS)
// Neighbours count in copies of their own, so that equal digits do not queue at one counter.
#define COPIES (LOCAL_BYTES >= 16384 ? 8 : 2)
// Each work-item scans 16 ranks. A word of padding after those keeps them in different banks.
#define RANK(i) ranks[(i) + (i) / 16 * 2]
#define OWN_RANK(place) RANK((tile_digits[place] >> 4 * nibble & 15) * GROUP_SIZE + LANE)

KERNEL count_digits(global const uint *keys, uint count, uint shift, uint digits,
                    global uint *places) {
    local uint counts[DIGITS * COPIES];
    for (uint i = LANE; i < digits * COPIES; i += GROUP_SIZE) counts[i] = 0;
    SYNC();
    FOR_EACH(i, count) atomic_inc(counts + DIGIT_OF(keys[i]) * COPIES + LANE % COPIES);
    SYNC();
    for (uint digit = LANE; digit < digits; digit += GROUP_SIZE) {
        uint sum = 0;
        for (uint copy = 0; copy < COPIES; copy++) sum += counts[digit * COPIES + copy];
        places[digit * GROUPS + GROUP] = sum;
    }
}

KERNEL place_by_digit(global const uint *keys, global const uint *optional order, uint count,
                      uint shift, uint digits, uint passes, global const uint *places, Keyed out,
                      Keyed spare) {
    GROUP_SCRATCH;
    local uint next[DIGITS];
    local ushort ranks[18 * GROUP_SIZE]; // by half a digit, then by work-item
    local ushort ranked[2][TILE];        // the tile's places, sorted by one half and by both
    local uchar tile_digits[TILE];
    const uint last_nibble = digits > 16;

    FOR_EACH_PASS(left) {
        for (uint digit = LANE; digit < digits; digit += GROUP_SIZE)
            next[digit] = GROUPS == 1 ? 0 : TOTAL_OF(digit);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        FOR_EACH(i, GROUPS == 1 ? count : 0) atomic_inc(next + DIGIT_OF(keys[i]));
        SYNC();
        for (uint digit = LANE, before = 0; digit - LANE < digits; digit += GROUP_SIZE) {
            uint begin = group_scan(digit < digits ? next[digit] : 0, &before, group_scratch);
            if (digit < digits) next[digit] = begin + EARLIER_OF(digit);
        }

        const ulong end = share_begin(count, GROUP + 1);
        for (ulong base = share_begin(count, GROUP); base < end; base += TILE) {
            const uint size = min(end - base, (ulong)TILE);
            const uint mine = min(LANE * ITEMS, size), mine_end = min(mine + ITEMS, size);
            for (uint i = LANE; i < size; i += GROUP_SIZE) tile_digits[i] = DIGIT_OF(keys[base + i]);
            SYNC();
            uint nibble = 0;
            do {
                for (uint i = 0; i < 16; i++) RANK(i * GROUP_SIZE + LANE) = 0;
                for (uint i = mine; i < mine_end; i++) OWN_RANK(nibble ? ranked[0][i] : i)++;
                SYNC();
                local ushort *scanned = ranks + 18 * LANE;
                uint sum = 0, total = 0;
                for (uint i = 0; i < 16; i++) sum += scanned[i];
                uint rank = group_scan(sum, &total, group_scratch);
                for (uint i = 0; i < 16; i++) {
                    uint here = scanned[i];
                    scanned[i] = rank;
                    rank += here;
                }
                SYNC();
                for (uint i = mine; i < mine_end; i++) {
                    uint place = nibble ? ranked[0][i] : i;
                    ranked[nibble][OWN_RANK(place)++] = place;
                }
                SYNC();
            } while (nibble++ < last_nibble);

// The digit of the tile's ith key in sorted order. The first and the last of each move its place.
#define SORTED_DIGIT(i) tile_digits[ranked[last_nibble][i]]
            for (uint i = LANE; i < size; i += GROUP_SIZE)
                if (i == 0 || SORTED_DIGIT(i - 1) != SORTED_DIGIT(i)) next[SORTED_DIGIT(i)] -= i;
            SYNC();
            for (uint i = LANE; i < size; i += GROUP_SIZE) {
                uint from = base + ranked[last_nibble][i], to = next[SORTED_DIGIT(i)] + i;
                WRITTEN(keys, left)[to] = keys[from];
                WRITTEN(order, left)[to] = order ? order[from] : from;
            }
            SYNC();
            for (uint i = LANE; i < size; i += GROUP_SIZE)
                if (i == size - 1 || SORTED_DIGIT(i + 1) != SORTED_DIGIT(i)) next[SORTED_DIGIT(i)] += i + 1;
            SYNC();
        }
    }
}
