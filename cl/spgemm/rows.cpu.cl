// How CPU workers share A·B. A row's cost is unknown beforehand, so each worker claims one chunk
// of rows after another. One worker computes a whole row, so timing never shows in the result.

#include "spgemm/factors"
#include "primitive/accumulator"

typedef struct {
    uint chunks;
    global uint *claimed;
} Claims;

// Whether a chunk was left. Its lines are [x, y).
INLINE bool claim(uint2 *chunk, uint lines, global const uint *offsets, Claims claims) {
    ulong next = atomic_inc(claims.claimed), steps = (ulong)lines + offsets[lines];
    *chunk = (uint2)(lines_after(offsets, lines, steps * next / claims.chunks),
                     lines_after(offsets, lines, steps * (next + 1) / claims.chunks));
    return next < claims.chunks;
}
#define CLAIM(name, chunk) claim(chunk, name.lines, name.offsets, claims)
#define FOR_EACH_CLAIMED(line, name)       \
    for (uint2 chunk; CLAIM(name, &chunk);) \
        for (ulong line = chunk.x; line < chunk.y; line++)

// The rows of B lie far apart, so each is fetched this many entries of A before it is met.
#define FETCHED_AHEAD 12

INLINE void fetch_row(ulong begin, bool with_values, Lines_B b) {
    PREFETCH(b.indices + begin);
    PREFETCH(b.indices + begin + 16);
    if (B_IS_READ && with_values) PREFETCH(b.values + begin);
    if (B_IS_READ && with_values) PREFETCH(b.values + begin + 16);
}

// For a B that holds every row.
INLINE void fetch_ahead(ulong k, bool with_values, Lines_A a, Lines_B b) {
    if (k + 2 * FETCHED_AHEAD >= a.count) return;
    PREFETCH(b.offsets + a.indices[k + 2 * FETCHED_AHEAD]);
    fetch_row(b.offsets[a.indices[k + FETCHED_AHEAD]], with_values, b);
}

// The row of B that A's entry k meets.
INLINE uint2 row_met(ulong k, bool with_values, Lines_A a, Lines_B b) {
    if (!b.ids) fetch_ahead(k, with_values, a, b);
    return EXTENT(b, a.indices[k]);
}
#define ROW_MET(k, with_values) row_met(k, with_values, a, b)
