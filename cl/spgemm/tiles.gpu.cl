// Expand, sort and compress in local memory, for rows of up to `capacity` products, a power of
// two. A tile holds as many such rows as fit, and a bitonic network sorts each on its own (Batcher,
// "Sorting networks and their applications", 1968).

#include "spgemm/factors"
extern uint TILE;

// A key is a column above a slot, so equal columns keep their order.
#define COLUMN_AT(slot) ((uint)(keys[slot] >> 32))

KERNEL multiply_tiles(Lines_A a, Lines_B b, Filter mask, Selection met,
                      global const uint *rows_by_bin, uint first, uint row_count, uint capacity,
                      Rows out, Closures closures) {
    GROUP_SCRATCH;
    local ulong keys[TILE];
    local Sum terms[TILE];
    local ushort row_ranks[TILE / 2];
    global const uint *rows = rows_by_bin + first;
    const uint shift = 31 - clz(capacity), last = capacity - 1, per_tile = TILE >> shift;
    const bool needs_values = DROPS || out.indices;

    for (ulong base = (ulong)GROUP * per_tile; base < row_count; base += GROUPS * per_tile) {
        uint slots = min(row_count - base, (ulong)per_tile) << shift;
        for (uint slot = LANE; slot < slots; slot += GROUP_SIZE) {
            uint row = rows[base + (slot >> shift)], p = slot & last, column = NOWHERE;
            uint k = a.offsets[row], end = a.offsets[row + 1], origin = met.offsets[k];
            if (p < met.offsets[end] - origin) {
                while (end - k > 1) {
                    uint middle = k + (end - k) / 2;
                    if (met.offsets[middle] - origin <= p) k = middle;
                    else end = middle;
                }
                uint at = met.starts[k] + p - (met.offsets[k] - origin);
                uint q = partner(row, k, at, &column, a, b, mask);
                Sum term = {0};
                if (q == NOWHERE || (needs_values && !PRODUCT(row, k, q, &term))) column = NOWHERE;
                terms[slot] = term;
            }
            keys[slot] = upsample(column, slot);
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
            if (found && needs_values) {
                sum = terms[(uint)keys[slot]];
                for (uint next = slot + 1; (next & last) != 0 && COLUMN_AT(next) == column; next++)
                    found = add(found, sum, true, terms[(uint)keys[next]], &sum);
            }
            uint rank = group_scan(found, &running, group_scratch);
            if (slot < slots && (slot & last) == 0) row_ranks[slot >> shift] = rank;
            SYNC();
            if (slot < slots) {
                uint row = rows[base + (slot >> shift)], place = rank - row_ranks[slot >> shift];
                if (!out.indices && (slot & last) == last) out.offsets[row] = place + found;
                if (out.indices && found) {
                    out.indices[out.offsets[row] + place] = column;
                    out.values[out.offsets[row] + place] = sum;
                }
            }
        }
    }
}
