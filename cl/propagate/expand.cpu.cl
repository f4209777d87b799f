// Edge after edge. Each step fetches what a later one will read.

#define EXPAND_SCRATCH local uint *claims = 0
#define BATCH 256

// Where the edges of the frontier's vertex i begin, and with `1` where they end.
#define EDGE_OF(i, end) work.a.offsets[work.frontier.indices[i] + end]

// The number of edges that leave the frontier, or a bound on it that is at most `enough`.
INLINE uint count_edges(uint count, uint enough, Work work, local uint *scratch) {
    if ((ulong)count * work.longest <= enough) return count * work.longest;
    uint edges = 0;
    for (uint i = 0; i < count; i++) edges += EDGE_OF(i, 1) - EDGE_OF(i, 0);
    return edges;
}

// Follows entry k from the frontier's vertex i. Returns whether that opened candidate `place`.
INLINE bool follow(uint i, ulong k, uint place, Work work, Closures closures) {
    uint source = work.frontier.indices[i], target = TARGET_OF(k);
    Sum term;
    if (!TERM(k, source, target, work.frontier.values[i], &term)) return false;
    if (MARKS(target) & TOUCHED) {
        add_to_candidate(work.candidates + work.candidate_of[target], source, term, closures);
        return false;
    }
    open_candidate(place, source, target, term, work);
    PREFETCH(work.state.values + target);
    PREFETCH(work.a.offsets + target);
    return true;
}
#define FOLLOW(i, k) follow(i, k, opened, work, closures)

// Returns the number of candidates, and adds its work to `*spent`.
INLINE uint expand(uint count, uint edges, Work work, ulong *spent, local uint *claims,
                   local uint *scratch, Closures closures) {
    *spent += edges;
    uint opened = 0;
    ulong batch[BATCH + 4], listed = 0;
    for (ulong i = 0; i < count; i++) {
        ulong ahead = EDGE_OF(min(i + 8, count - 1ul), 0);
        if (A_FORM == SPARSE) PREFETCH(work.a.indices + ahead);
        if (A_STORED && A_IS_READ) PREFETCH(work.a.values + ahead);
        ulong k = EDGE_OF(i, 0), end = EDGE_OF(i, 1);
        if (!MASKS) {
            for (; k < end; k++) opened += FOLLOW(i, k);
            continue;
        }
        // Neither the degree nor the mask can be predicted, so edges are sifted without a branch.
        for (; k < end; k += 4) {
#pragma unroll
            for (ulong step = 0; step < 4; step++) {
                batch[listed] = i << 32 | (k + step);
                listed += (k + step < end) & ~MARKS(TARGET_OF(min(k + step, end - 1))) & PRESENT;
            }
            if (listed < BATCH) continue;
            for (ulong n = 0; n < listed; n++) opened += FOLLOW(batch[n] >> 32, (uint)batch[n]);
            listed = 0;
        }
    }
    for (ulong n = 0; n < listed; n++) opened += FOLLOW(batch[n] >> 32, (uint)batch[n]);
    return opened;
}
