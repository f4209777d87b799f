// Edges are sifted in batches. Each step fetches what a later one will read.

#include "propagate/batch"

#define EXPAND_SCRATCH local uint *meeting = 0

// Where the edges of the frontier's vertex i begin, and with `1` where they end.
#define EDGE_OF(i, end) work.a.offsets[work.frontier.indices[i] + (ulong)end]

// The number of edges that leave the frontier.
INLINE uint count_edges(uint count, Work work, local uint *scratch) {
    uint edges = 0;
    for (ulong i = 0; i < count; i++) edges += EDGE_OF(i, 1) - EDGE_OF(i, 0);
    return edges;
}

INLINE void fetch_edge(ulong k, Work work) {
    if (A_FORM == SPARSE) PREFETCH(work.a.indices + k);
    if (A_STORED && A_IS_READ) PREFETCH(work.a.values + k);
}

// Follows the edges of a batch that are wanted. Returns the number of candidates.
INLINE uint follow(const ulong *batch, ulong listed, uint opened, Work work, Closures closures) {
    ulong wanted[BATCH + RUN], kept = 0;
    for (ulong n = 0; n < listed; n++) {
        wanted[kept] = batch[n];
        kept += is_wanted(OWNER(batch[n]), ENTRY(batch[n]), work, closures);
    }
    for (ulong n = 0; n < kept; n++) {
        ulong i = OWNER(wanted[n]), k = ENTRY(wanted[n]);
        uint source = work.frontier.indices[i], target = TARGET_OF(k);
        Sum term;
        if (!TERM(k, source, target, work.frontier.values[i], &term)) continue;
        bool was_open = MARKS(target) & TOUCHED;
        uint place = opened + ((work.candidate_of[target] - opened) & -(uint)was_open);
        add_to_candidate(place, was_open, source, target, term, work, closures);
        opened += !was_open;
        PREFETCH(work.a.offsets + target);
    }
    return opened;
}

// Returns the number of candidates, and adds its work to `*spent`.
INLINE uint expand(uint count, uint edges, Work work, ulong *spent, local uint *meeting,
                   local uint *scratch, Closures closures) {
    *spent += edges;
    uint opened = 0;
    ulong batch[BATCH + RUN], listed = 0;
    for (ulong i = 0; i < count; i++) {
        for (ulong k = EDGE_OF(i, 0), end = EDGE_OF(i, 1); k < end; k += RUN) {
            fetch_edge(k, work);
            fetch_edge(min(k + RUN, end) - 1, work);
            listed = list_run(batch, listed, i, k, end);
            if (listed < BATCH) continue;
            opened = follow(batch, listed, opened, work, closures);
            listed = 0;
        }
    }
    return follow(batch, listed, opened, work, closures);
}
