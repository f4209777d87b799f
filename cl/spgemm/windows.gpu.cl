// Heavier rows, each in one work-group. A bit for each column of a window counts a row, and gives
// each column its place. The products are then added in their places, a work-item's at a time.
// Those that meet go lowest first, so terms are added in order. No sum of them is absent.

#include "spgemm/bins"

#define WORDS TILE
#define OWN_WORDS ((WORDS - 1) / GROUP_SIZE + 1)
#define CLAIMS (2 * GROUP_SIZE)

// It only counts if `out` has no entries.
KERNEL accumulate_windows(Lines_A a, Lines_B b, Filter mask, Binned binned, uint width, Rows out,
                          Closures closures) {
    GROUP_SCRATCH;
    local uint met[WORDS], written[WORDS], claims[CLAIMS], last_contest;
    local ushort met_before[WORDS];
    const uint windows = (width - 1) / (32 * WORDS) + 1;

    for (ulong n = (ulong)binned.first + GROUP; n < binned.end; n += GROUPS) {
        const uint row = binned.rows[n], steps = STEPS_OF(row);
        uint window = 0, filled = 0;
        do {
            const uint low = window * 32 * WORDS, first_place = filled;
            for (uint word = LANE; word < WORDS; word += GROUP_SIZE) met[word] = written[word] = 0;
            SYNC();
            uint k = a.offsets[row], column = 0;
            Sum term = {0};
            for (uint p = LANE; p < steps; p += GROUP_SIZE) {
                uint q = TAKE_STEP(row, p, &k, &column), bit = column - low;
                if (q != NOWHERE && bit < 32 * WORDS && (!DROPS || PRODUCT(row, k, q, &term)))
                    atomic_or(met + bit / 32, 1u << bit % 32);
            }
            SYNC();
            const uint mine = LANE * OWN_WORDS, mine_end = min(mine + OWN_WORDS, (uint)WORDS);
            uint own = 0;
            for (uint word = mine; word < mine_end; word++) own += popcount(met[word]);
            uint rank = group_scan(own, &filled, group_scratch) - first_place;
            for (uint word = mine; word < mine_end; word++) {
                met_before[word] = rank;
                rank += popcount(met[word]);
            }
            for (uint i = LANE; i < CLAIMS; i += GROUP_SIZE) claims[i] = NOWHERE;
            if (LANE == 0) last_contest = NOWHERE;
            SYNC();

            // Turns count down, so a later claim beats any earlier one, and none needs clearing.
            const uint wanted = out.indices ? steps : 0;
            uint begun = 0, turn = NOWHERE / GROUP_SIZE, place = 0;
            bool has_term = false, is_contested = false;
            k = a.offsets[row];
            do {
                if (!is_contested && begun + LANE < wanted) {
                    uint q = TAKE_STEP(row, begun + LANE, &k, &column), bit = column - low;
                    has_term = q != NOWHERE && bit < 32 * WORDS && PRODUCT(row, k, q, &term);
                    if (has_term) place = met_before[bit / 32] + popcount(met[bit / 32] & ((1u << bit % 32) - 1));
                }
                begun += is_contested ? 0 : GROUP_SIZE;
                const uint claim = --turn * GROUP_SIZE + LANE;
                if (has_term) atomic_min(claims + place % CLAIMS, claim);
                SYNC();
                if (has_term && claims[place % CLAIMS] == claim) {
                    const uint to = out.offsets[row] + first_place + place, flag = 1u << column % 32;
                    if (!(atomic_or(written + (column - low) / 32, flag) & flag)) out.indices[to] = column;
                    else add(true, out.values[to], true, term, &term);
                    out.values[to] = term;
                    has_term = false;
                }
                if (has_term) last_contest = turn;
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                is_contested = last_contest == turn;
            } while ((begun < wanted) | is_contested);
        } while (++window < windows);
        if (!out.indices && LANE == 0) out.offsets[row] = filled;
    }
}
