// A row of A·B that has few products needs no accumulator, and so no memory that grows with the
// width. Each product's key is its column, a bit that flips from row to row, and the place of its
// entry of A. Sorting a row's keys merges the rows of B, and leaves each column's terms in order.

#include "spgemm/rows"
#include "spgemm/network"

// Rows are merged together as far as they stay within these, so that short ones cost no branches.
enum { LIGHT_PRODUCTS = 1024, ENTRY_BITS = 6 };
// Each worker has room for so many keys.
enum { KEYS = 1056 };

typedef struct {
    // As many as the others leave, up to ENTRY_BITS.
    uint entry_bits;
    global uint *keys;
} Light;
#define KEYS_OF(light, worker) (light.keys + (worker) * KEYS)

// The rows below `end` whose keys are sorted. For each entry of A from `first` on, it has the
// products before it, the next entry of B that it meets, and its row. No row below `resume` is merged,
// and below `search`, after a `pause`, no run of shifted rows is looked for.
typedef struct {
    ulong end, resume, search;
    uint pause, first, before[(1 << ENTRY_BITS) + 1], next[1 << ENTRY_BITS], ids[(1 << ENTRY_BITS) + 16];
} Merged;
#define KEYS_BEFORE(row) merged->before[a.offsets[row] - merged->first]

INLINE void start_merging(Merged *merged) {
    merged->end = merged->resume = merged->search = merged->pause = 0;
}

// Whether `row` is light. If it is not merged yet, this merges it and some more below `end`.
INLINE bool is_merged(ulong row, ulong end, bool with_values, Merged *merged, Light light,
                      Lines_A a, Lines_B b) {
    if (row < merged->end) return true;
    const ulong first = merged->first = a.offsets[row], most = 1u << light.entry_bits;
    if (row < merged->resume || b.ids || a.offsets[row + 1] - first > most) return false;

    uint listed[KEYS];
    ulong entry = 0, products = merged->before[0] = 0;
    for (ulong entries = min(most, a.offsets[end] - first); entry < entries; entry++) {
        fetch_ahead(first + entry, with_values, a, b);
        ulong inner = a.indices[first + entry], begin = b.offsets[inner], i = 0;
        ulong length = b.offsets[inner + 1] - begin;
        // Whole vectors are copied, which must end within B.
        if (products + length > LIGHT_PRODUCTS || begin + length + 16 > b.count) break;
        do {
            uint16 columns = SIXTEEN(const global, b.indices + begin + i);
            SIXTEEN(private, listed + products + i) = columns << (light.entry_bits + 1) | (uint)entry;
        } while ((i += 16) < length);
        merged->next[entry] = begin;
        merged->before[entry + 1] = products += length;
    }

    ulong next = row;
    for (uint flip = 0; next < end && a.offsets[next + 1] <= first + entry; next++) {
        ulong begin = KEYS_BEFORE(next), count = KEYS_BEFORE(next + 1) - begin, i = 0;
        global uint *keys = KEYS_OF(light, GROUP) + begin;
        do VECTOR(i) = sort_lanes(SIXTEEN(private, listed + begin + 16 * i) | flip, count - 16 * i);
        while (16 * ++i < count);
        merge_vectors(keys, i);
        flip ^= count ? most : 0;
        for (ulong k = a.offsets[next]; k < a.offsets[next + 1]; k += 16)
            SIXTEEN(private, merged->ids + (k - first)) = ID_OF(a, next);
    }
    merged->end = next;
    return next > row;
}

// Where many products share each column, as in a mesh, an accumulator is faster. The next rows are
// likely to be alike.
INLINE uint judge_row(ulong row, uint products, uint columns, Merged *merged) {
    if (products / 3 > columns + 4) merged->resume = row + 128;
    return columns;
}

// How many columns a merged row has.
INLINE uint count_merged(ulong row, Merged *merged, Light light, Lines_A a) {
    const uint begin = KEYS_BEFORE(row), count = KEYS_BEFORE(row + 1) - begin;
    global const uint *keys = KEYS_OF(light, GROUP) + begin;
    int16 changes = 0;
    uint16 earlier = NOWHERE;
    for (uint i = 0; i < count; i += 16) {
        uint16 columns = SIXTEEN(const global, keys + i) >> light.entry_bits;
        earlier = (uint16)(earlier.sf, columns.s012, columns.s3456, columns.s789abcde);
        changes -= (columns != earlier) & (LANE_NUMBERS < count - i);
        earlier = columns;
    }
    int4 sums = changes.lo.lo + changes.lo.hi + changes.hi.lo + changes.hi.hi;
    return judge_row(row, count, sums.x + sums.y + sums.z + sums.w, merged);
}

// Writes the merged rows from `row` to `last` in one loop, if it `fills`. Where sums can be absent, it
// returns how many are not.
INLINE uint add_up_merged(ulong row, ulong last, bool fills, global uint *indices, global Sum *values,
                          Merged *merged, Light light, Lines_A a, Lines_B b, Closures closures) {
    global const uint *keys = KEYS_OF(light, GROUP);
    const uint bits = light.entry_bits;
    const ulong first = merged->first, begin = KEYS_BEFORE(row), end = KEYS_BEFORE(last + 1);
    ulong p = begin, count = 0;
    Sum sum = {0};
    bool had = false;
    for (uint key = keys[p]; p < end;) {
        uint cell = key >> bits, column = cell / 2, entry = key & ((1u << bits) - 1);
        key = keys[++p];
        ulong k = first + entry, q = merged->next[entry]++;
        uint id = merged->ids[entry];
        Sum term;
        bool has_term =
            multiply(true, read_A(a, k), true, read_B(b, q), id, a.indices[k], column, &term);
        bool has = add_term(&sum, had, has_term, term, closures) || !DROPS;
        bool is_last = (key >> bits != cell) | (DROPS && p == end);
        // A sum that is sure to be kept is written at each term, which takes no branch.
        if (!DROPS || (fills && is_last && has)) {
            indices[count] = column;
            values[count] = sum;
        }
        count += is_last & has;
        had = has & !is_last;
    }
    return judge_row(last, end - begin, count, merged);
}
