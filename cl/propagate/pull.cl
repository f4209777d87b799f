// A wide round on a CPU, where the state is a mask and a sum can settle: each vertex that has no
// state looks for the frontier along its column (Beamer, Asanović and Patterson,
// "Direction-optimizing breadth-first search", 2012).
//
// The frontier is a bit for each vertex, and its values are those of the state.

#include "propagate/work"

// The vertices that a work-group takes at a time.
enum { PULLED_BLOCK = 512 };

#ifdef settled
#define WORDS ((VERTICES + 63ul) / 64)

INLINE void mark_frontier(global ulong *bits, uint count, Work work) {
    for (ulong word = 0; word < WORDS; word++) bits[word] = 0;
    for (ulong i = 0; i < count; i++)
        bits[work.frontier.indices[i] / 64] |= BIT(work.frontier.indices[i]);
}

INLINE void list_frontier(global const ulong *bits, Work work) {
    for (ulong word = 0, i = 0; word < WORDS; word++) {
        for (ulong rest = bits[word]; rest; rest &= rest - 1, i++) {
            work.frontier.indices[i] = word * 64 + lowest_bit(rest);
            work.frontier.values[i] = work.state.values[word * 64 + lowest_bit(rest)];
        }
    }
}

// A bit for each of `count` vertices that has no state, and entries in its column.
INLINE uint open_among(ulong first, uint count, Lines_A columns, Work work) {
    uint bits = 0;
    for (uint i = 0; i < count; i++) {
        bool has_entries = columns.offsets[first + i] < columns.offsets[first + i + 1];
        bits |= (uint)(!MARKS(first + i) & has_entries) << i;
    }
    return bits;
}

// Lists such vertices of [begin, end). Returns how many there are.
INLINE ulong list_open(ulong begin, ulong end, uint *open, Lines_A columns, Work work) {
    ulong listed = 0;
    for (ulong first = begin; first < end; first += 32) {
        // A constant count is vectorised.
        uint bits = first + 32 <= end ? open_among(first, 32, columns, work)
                                      : open_among(first, end - first, columns, work);
        for (; bits; bits &= bits - 1) open[listed++] = first + lowest_bit(bits);
    }
    return listed;
}

// A column is fetched this many turns early. Few are read beyond their first sixteen entries.
#define COLUMNS_AHEAD 24
INLINE void fetch_column(ulong j, Lines_A columns) {
    PREFETCH(columns.indices + columns.offsets[j]);
    PREFETCH(columns.indices + columns.offsets[j] + 15);
}

// Runs one of the `parts` of a round. Gives the size of the next frontier there, and its edges.
INLINE uint2 pull(uint part, uint parts, global const ulong *from, global ulong *to,
                  Lines_A columns, Work work, Closures closures) {
    uint count = 0, edges = 0;
    for (ulong begin = part * PULLED_BLOCK; begin < VERTICES; begin += parts * PULLED_BLOCK) {
        ulong end = min(begin + PULLED_BLOCK, (ulong)VERTICES);
        for (ulong word = begin / 64; word * 64 < end; word++) to[word] = 0;
        uint open[PULLED_BLOCK];
        const ulong listed = list_open(begin, end, open, columns, work);
        for (ulong n = 0; n < min(listed, (ulong)COLUMNS_AHEAD); n++) fetch_column(open[n], columns);
        for (ulong n = 0; n < listed; n++) {
            fetch_column(open[min(n + COLUMNS_AHEAD, listed - 1)], columns);
            ulong j = open[n];
            Sum sum = {0}, term = {0};
            bool has_sum = false;
            for (ulong k = columns.offsets[j], last = columns.offsets[j + 1]; k < last; k++) {
                ulong i = columns.indices[k];
                if (!IS_SET(from, i)) continue;
                State x = work.state.values[i];
                bool has_term = multiply(work.row, i, j, x, read_A(columns, k), &term);
                has_sum = add(has_sum, sum, has_term, term, &sum);
                if (has_sum && settled(sum)) break;
            }
            State value = {0};
            if (!has_sum || !update(false, value, sum, &value)) continue;
            MARKS(j) = PRESENT;
            work.state.values[j] = value;
            to[j / 64] |= BIT(j);
            count++;
            edges += work.a.offsets[j + 1] - work.a.offsets[j];
        }
    }
    return (uint2)(count, edges);
}
#endif
