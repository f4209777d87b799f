// Light rows, with as many of one bin to a tile as fit. Each has `capacity` slots, a power of two.
// They are counted in hash tables. To add them up, a bitonic network sorts each on its own (Batcher,
// "Sorting networks and their applications", 1968).

#include "spgemm/bins"

// Where the tile's rows begin among all, how many they are, and the logarithm of their capacity.
INLINE uint3 find_tile(uint tile, global const uint *sizes) {
    for (uint shift = 1, first = sizes[0];; first += sizes[shift++]) {
        uint per_tile = TILE >> shift, tiles = (sizes[shift] + per_tile - 1ul) / per_tile;
        if (tile < tiles)
            return (uint3)(first + tile * per_tile, min(sizes[shift] - tile * per_tile, per_tile), shift);
        tile -= tiles;
    }
}

// `sizes` has those of the bins, from `first_size` on. No product is absent.
KERNEL count_tiles(Lines_A a, Lines_B b, Filter mask, Binned binned, global const uint *sizes,
                   uint first_size, Rows out) {
    local uint tables[2 * TILE], counts[TILE / 2];
    for (ulong tile = (ulong)binned.first + GROUP; tile < binned.end; tile += GROUPS) {
        const uint3 own = find_tile(tile, sizes + first_size);
        global const uint *rows = binned.rows + own.x;
        const uint shift = own.z, slots = own.y << shift, last_place = (2 << shift) - 1;
        for (uint i = LANE; i < 2 * slots; i += GROUP_SIZE) tables[i] = NOWHERE;
        for (uint i = LANE; i < own.y; i += GROUP_SIZE) counts[i] = 0;
        SYNC();
        for (uint slot = LANE; slot < slots; slot += GROUP_SIZE) {
            uint row = rows[slot >> shift], k = a.offsets[row], column, held;
            if (TAKE_STEP(row, slot & last_place / 2, &k, &column) == NOWHERE) continue;
            local uint *table = tables + (slot >> shift << (shift + 1));
            uint place = column * 2654435761u >> (31 - shift);
            while ((held = atomic_cmpxchg(table + place, NOWHERE, column)) != NOWHERE && held != column)
                place = (place + 1) & last_place;
            if (held == NOWHERE) atomic_inc(counts + (slot >> shift));
        }
        SYNC();
        for (uint i = LANE; i < own.y; i += GROUP_SIZE) out.offsets[rows[i]] = counts[i];
    }
}

// A key is a column above a slot, so equal columns keep their order.
#define COLUMN_AT(slot) ((uint)(keys[slot] >> 32))

// It only counts if `out` has no entries.
KERNEL multiply_tiles(Lines_A a, Lines_B b, Filter mask, Binned binned, global const uint *sizes,
                      uint first_size, Rows out, Closures closures) {
    GROUP_SCRATCH;
    local ulong keys[TILE];
    local Sum terms[TILE];
    local ushort row_ranks[TILE / 2];
    for (ulong tile = (ulong)binned.first + GROUP; tile < binned.end; tile += GROUPS) {
        const uint3 own = find_tile(tile, sizes + first_size);
        global const uint *rows = binned.rows + own.x;
        const uint shift = own.z, slots = own.y << shift, capacity = 1 << shift, last = capacity - 1;
        for (uint slot = LANE; slot < slots; slot += GROUP_SIZE) {
            uint row = rows[slot >> shift], k = a.offsets[row], column = NOWHERE;
            uint q = TAKE_STEP(row, slot & last, &k, &column);
            Sum term = {0};
            keys[slot] = upsample(q != NOWHERE && PRODUCT(row, k, q, &term) ? column : NOWHERE, slot);
            terms[slot] = term;
        }
        SYNC();

        // One loop over the network's stages: merges of growing size, each by shrinking strides.
        for (uint size = 2, stride = 1; size <= capacity;
             stride = stride > 1 ? stride / 2 : (size *= 2) / 2) {
            for (uint pair = LANE; pair < slots / 2; pair += GROUP_SIZE) {
                uint low = 2 * pair - (pair & (stride - 1)), high = low + stride;
                ulong left = keys[low], right = keys[high];
                if ((left > right) == ((low & size & last) == 0)) {
                    keys[low] = right;
                    keys[high] = left;
                }
            }
            SYNC();
        }

        // The first of each run of equal columns adds the run up, and a scan gives it its place.
        uint running = 0;
        for (uint round = 0; round < slots; round += GROUP_SIZE) {
            uint slot = round + LANE, column = slot < slots ? COLUMN_AT(slot) : NOWHERE;
            bool found = column != NOWHERE && ((slot & last) == 0 || COLUMN_AT(slot - 1) != column);
            Sum sum = {0};
            if (found) {
                sum = terms[(uint)keys[slot]];
                for (uint next = slot + 1; (next & last) != 0 && COLUMN_AT(next) == column; next++)
                    found = add(found, sum, true, terms[(uint)keys[next]], &sum);
            }
            uint rank = group_scan(found, &running, group_scratch);
            if (slot < slots && (slot & last) == 0) row_ranks[slot >> shift] = rank;
            SYNC();
            if (slot < slots) {
                uint row = rows[slot >> shift], place = rank - row_ranks[slot >> shift];
                if (!out.indices && (slot & last) == last) out.offsets[row] = place + found;
                if (out.indices && found) {
                    out.indices[out.offsets[row] + place] = column;
                    out.values[out.offsets[row] + place] = sum;
                }
            }
        }
    }
}
