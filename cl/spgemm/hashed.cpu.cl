// Each row of a product that is too wide for dense accumulators is added up in a hash table of its
// own size (Nagasaka et al., "High-performance sparse matrix-matrix products on Intel KNL and
// multicore architectures", 2018).

#include "spgemm/rows"
#include "spgemm/network"

// Each worker has an accumulator of `words` * 64 slots, which is a power of two and at least twice
// any row's columns. It also has a word for the column in each slot, and one for a list of them.
#define TABLE_OF(worker) (tables + (worker) * all.words * 128)

// Where the column is, or would be, among 2^`bits` slots.
INLINE uint slot_of(uint column, global const uint *table, uint bits) {
    uint slot = column * 0x9E3779B1u >> (32 - bits);
    // Both are tested at once, since which of them holds is a coin toss.
    while (min(table[slot] ^ column, ~table[slot]) > 0)
        slot = (slot + 1) & (NOWHERE >> (32 - bits));
    return slot;
}

// `met` has the row of B that each entry of A meets.
KERNEL hash_rows(Lines_A a, Lines_B b, Filter mask, Selection met, Claims claims, Accumulators all,
                 global uint *tables, Rows out, Closures closures) {
    global Sum *sums = SUMS_OF(all, GROUP);
    global ulong *marks = MARKS_OF(all, GROUP);
    global uint *table = TABLE_OF(GROUP), *list = table + all.words * 64;
    const bool adds = out.indices || DROPS, is_masked = mask.present || mask.indices;

    FOR_EACH_CLAIMED(row, a) {
        const uint id = ID_OF(a, row), first = a.offsets[row], end = a.offsets[row + 1];
        const ulong products = met.offsets[end] - met.offsets[first];
        if (products == 0) continue;
        const uint bits = 64 - clz(clamp(4 * products, 64ul, all.words * 64) - 1);
        for (ulong slot = 0; slot < 1ul << bits; slot++) table[slot] = NOWHERE;
        for (ulong word = 0; word < 1ul << (bits - 6); word++) marks[word] = 0;

        ulong count = 0;
        for (ulong k = first; k < end; k++) {
            if (k + FETCHED_AHEAD < a.count) fetch_row(met.starts[k + FETCHED_AHEAD], adds, b);
            const ulong begin = met.starts[k], length = met.offsets[k + 1] - met.offsets[k];
            const uint inner = a.indices[k];
            const A left = read_A(a, k);
            for (ulong q = begin; q < begin + length; q++) {
                uint column = b.indices[q];
                if (is_masked && !allows(mask, id, column)) continue;
                uint slot = slot_of(column, table, bits);
                list[count] = column;
                count += table[slot] == NOWHERE;
                table[slot] = column;
                if (!adds) continue;
                Sum term;
                bool has_term = multiply(true, left, true, read_B(b, q), id, inner, column, &term);
                global ulong *word = marks + slot / 64;
                *word = add_at_bit(sums, slot, *word, has_term, term, closures);
            }
        }
        if (DROPS) {
            ulong kept = 0;
            for (ulong i = 0; i < count; i++) {
                uint slot = slot_of(list[kept] = list[i], table, bits);
                kept += IS_SET(marks, slot);
            }
            count = kept;
        }
        if (!out.indices) {
            out.offsets[row] = count;
            continue;
        }
        sort_keys(list, count);
        for (ulong i = 0, to = out.offsets[row]; i < count; i++, to++) {
            out.indices[to] = list[i];
            out.values[to] = sums[slot_of(list[i], table, bits)];
        }
    }
}
