// In a structured mesh, a row is mostly the one before it, moved one column to the right. If that
// holds for a run of A's rows and for all the rows of B that they meet, it holds for the run's rows
// of A·B. The first one's merged keys then serve them all.

#include "spgemm/light"

// A shorter run does not repay looking for it, and a longer one leaves the cache.
enum { SHORTEST_RUN = 8, LONGEST_RUN = 64 };
// Where there is no run, the search waits twice as long each time, up to so many rows.
enum { LONGEST_PAUSE = 4096 };

// How many of the `most` rows after `first` are each a shift of the one before.
INLINE ulong shifted_rows(ulong first, ulong most, global const uint *offsets,
                          global const uint *indices) {
    const uint begin = offsets[first], length = offsets[first + 1] - begin;
    for (;; most /= 2) {
        uint differs = 0;
        for (ulong row = 1; row <= most; row++)
            differs |= offsets[first + row + 1] - offsets[first + row] - length;
        if (differs) continue;
        for (ulong k = begin, end = k + most * length; k < end; k++)
            differs |= indices[k + length] - indices[k] - 1;
        if (!differs) return most;
    }
}

// The number of rows below `end` that are shifts of `row` in A·B, or 0 if they are too few.
INLINE ulong run_after(ulong row, ulong end, Merged *merged, Lines_A a, Lines_B b) {
    if (DROPS || a.ids || b.ids || row < max(merged->end, merged->search)) return 0;
    const ulong first = a.offsets[row], last = a.offsets[row + 1];
    ulong run = shifted_rows(row, min(end - row, (ulong)LONGEST_RUN) - 1, a.offsets, a.indices);
    for (ulong k = first; k < last && run >= SHORTEST_RUN; k++)
        run = shifted_rows(a.indices[k], run, b.offsets, b.indices);
    if (run < SHORTEST_RUN) run = 0;
    merged->pause = run ? 0 : min(2 * merged->pause + 1, (uint)LONGEST_PAUSE);
    merged->search = row + run + merged->pause;
    if (run) merged->resume = 0;
    return run;
}

// Writes the merged `row` and the `run` after it, a key at a time. Each row has `count` entries.
// `indices` is null if they are known.
INLINE void add_up_run(ulong row, ulong run, ulong count, global uint *indices, global Sum *values,
                       Merged *merged, Light light, Lines_A a, Lines_B b, Closures closures) {
    global const uint *keys = KEYS_OF(light, GROUP);
    const uint bits = light.entry_bits;
    const ulong a_step = a.offsets[row + 1] - merged->first;
    for (ulong p = 0, at = -1; p < KEYS_BEFORE(row + 1); p++) {
        const uint column = keys[p] >> bits >> 1, entry = keys[p] & ((1u << bits) - 1);
        const bool had = p > 0 && keys[p - 1] >> bits >> 1 == column;
        const ulong k = merged->first + entry, q = merged->next[entry]++;
        const ulong b_step = merged->before[entry + 1] - merged->before[entry];
        const uint inner = a.indices[k];
        at += !had;
        for (ulong i = 0; i <= run; i++) {
            Sum term, sum = {0};
            bool has_term = multiply(true, read_A(a, k + i * a_step), true, read_B(b, q + i * b_step),
                                     row + i, inner + i, column + i, &term);
            if (had) sum = values[at + i * count];
            else if (indices) indices[at + i * count] = column + i;
            add_term(&sum, had, has_term, term, closures);
            values[at + i * count] = sum;
        }
    }
}
