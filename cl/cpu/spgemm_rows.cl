// How CPU workers walk A·B. A row's cost is unknown beforehand, so each worker claims one chunk
// of rows after another. One worker computes a whole row, so timing never shows in the result.

#define CLAIM_PARAMS uint chunks, global uint *claimed

// Whether a chunk was left. Its lines are [x, y).
INLINE bool claim(uint2 *chunk, uint lines, global const uint *offsets, CLAIM_PARAMS) {
    ulong next = atomic_inc(claimed), steps = (ulong)lines + offsets[lines];
    *chunk = (uint2)(lines_after(offsets, lines, steps * next / chunks),
                     lines_after(offsets, lines, steps * (next + 1) / chunks));
    return next < chunks;
}
#define CLAIM(name, chunk) claim(chunk, name##_lines, name##_offsets, chunks, claimed)
#define FOR_EACH_CLAIMED(line, name)       \
    for (uint2 chunk; CLAIM(name, &chunk);) \
        for (ulong line = chunk.x; line < chunk.y; line++)

// The row of B that A's entry k meets. Those of later entries lie far away, so fetch them early.
INLINE uint2 row_met(ulong k, bool with_values, LINES_PARAMS(a, A), LINES_PARAMS(b, B)) {
    if (!b_ids && k + 8 < a_count) {
        PREFETCH(b_offsets + a_indices[k + 8]);
        ulong ahead = b_offsets[a_indices[k + 3]];
        PREFETCH(b_indices + ahead);
        PREFETCH(b_indices + ahead + 16);
        if (B_IS_READ && with_values) PREFETCH(b_values + ahead);
        if (B_IS_READ && with_values) PREFETCH(b_values + ahead + 16);
    }
    return EXTENT(b, a_indices[k]);
}
#define ROW_MET(k, with_values) row_met(k, with_values, LINES_ARGS(a), LINES_ARGS(b))
