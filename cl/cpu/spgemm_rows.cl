// How CPU workers walk A·B. A row's cost is unknown beforehand, so each worker claims one chunk
// of rows after another. One worker computes a whole row, so timing never shows in the result.

INLINE uint chunk_begin(uint chunk, uint chunks, uint lines, global const uint *offsets) {
    return lines_after(offsets, lines, ((ulong)lines + offsets[lines]) * chunk / chunks);
}

#define CLAIM_PARAMS uint chunks, global uint *claimed
#define FOR_EACH_CLAIMED(line, name)                                                           \
    for (uint chunk; (chunk = atomic_inc(claimed)) < chunks;)                                  \
        for (ulong line = chunk_begin(chunk, chunks, name##_lines, name##_offsets),            \
                   line##_end = chunk_begin(chunk + 1, chunks, name##_lines, name##_offsets);  \
             line < line##_end; line++)

// The row of B that A's entry k meets. Those of later entries lie far away, so fetch them early.
INLINE uint2 row_met(ulong k, bool with_values, LINES_PARAMS(a, A), LINES_PARAMS(b, B)) {
    if (!b_ids && k + 8 < a_count) {
        PREFETCH(b_offsets + a_indices[k + 8]);
        ulong ahead = b_offsets[a_indices[k + 3]];
        PREFETCH(b_indices + ahead);
        PREFETCH(b_indices + ahead + 16);
        if (B_STORED && with_values) PREFETCH(b_values + ahead);
        if (B_STORED && with_values) PREFETCH(b_values + ahead + 16);
    }
    return EXTENT(b, a_indices[k]);
}
#define ROW_MET(k, with_values) row_met(k, with_values, LINES_ARGS(a), LINES_ARGS(b))
