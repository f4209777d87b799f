// From a frontier to its candidates, edge after edge. Each step fetches what a later one will read.

#define EXPAND_SCRATCH local uint *claims = 0
#define BATCH 256

// The number of edges that leave the frontier, or a bound on it that is at most `enough`.
INLINE uint count_edges(uint count, uint enough, FRONTIER_PARAMS, EDGE_PARAMS,
                        global uint *edges_before, local uint *scratch) {
    if ((ulong)count * longest <= enough) return count * longest;
    uint edges = 0;
    for (uint i = 0; i < count; i++)
        edges += offsets[frontier_vertices[i] + 1] - offsets[frontier_vertices[i]];
    return edges;
}

// Follows entry k from the frontier's vertex i. Returns whether that opened candidate `place`.
INLINE bool follow(uint i, ulong k, uint place, FRONTIER_PARAMS, EDGE_PARAMS, STATE_PARAMS,
                   CANDIDATE_PARAMS, CLOSURE_PARAMS) {
    uint source = frontier_vertices[i], target = TARGET_OF(k);
    Sum term;
    if (!TERM(k, source, target, frontier_values[i], &term)) return false;
    if (marks[target] & TOUCHED) {
        add_to_candidate(candidates + candidate_of[target], source, term, CLOSURE_ARGS);
        return false;
    }
    open_candidate(place, source, target, term, marks, CANDIDATE_ARGS);
    PREFETCH(state + target);
    PREFETCH(offsets + target);
    return true;
}
#define FOLLOW(i, k) \
    follow(i, k, opened, FRONTIER_ARGS, EDGE_ARGS, STATE_ARGS, CANDIDATE_ARGS, CLOSURE_ARGS)

// Returns the number of candidates, and adds its work to `*spent`.
INLINE uint expand(uint count, uint edges, FRONTIER_PARAMS, EDGE_PARAMS,
                   global const uint *edges_before, STATE_PARAMS, CANDIDATE_PARAMS,
                   ulong *spent, local uint *claims, local uint *scratch, CLOSURE_PARAMS) {
    *spent += edges;
    uint opened = 0;
    ulong batch[BATCH + 4], listed = 0;
    for (ulong i = 0; i < count; i++) {
        ulong ahead = offsets[frontier_vertices[min(i + 8, count - 1ul)]];
        if (A_FORM == SPARSE) PREFETCH(a_indices + ahead);
        if (A_STORED && A_IS_READ) PREFETCH(a_values + ahead);
        ulong k = offsets[frontier_vertices[i]], end = offsets[frontier_vertices[i] + 1];
        if (!MASKS) {
            for (; k < end; k++) opened += FOLLOW(i, k);
            continue;
        }
        // Neither the degree nor the mask can be predicted, so edges are sifted without a branch.
        for (; k < end; k += 4) {
#pragma unroll
            for (ulong step = 0; step < 4; step++) {
                batch[listed] = i << 32 | (k + step);
                listed += (k + step < end) & ~marks[TARGET_OF(min(k + step, end - 1))] & PRESENT;
            }
            if (listed < BATCH) continue;
            for (ulong n = 0; n < listed; n++) opened += FOLLOW(batch[n] >> 32, (uint)batch[n]);
            listed = 0;
        }
    }
    for (ulong n = 0; n < listed; n++) opened += FOLLOW(batch[n] >> 32, (uint)batch[n]);
    return opened;
}
