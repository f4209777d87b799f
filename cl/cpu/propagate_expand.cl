// From a frontier to its candidates, edge after edge. Each step fetches what the next will read.

#define EXPAND_SCRATCH local uint *claims = 0

INLINE uint group_min(uint value, local uint *scratch) { return value; }

// The number of edges that leave the frontier.
INLINE uint count_edges(uint count, FRONTIER_PARAMS, OUTLINE_PARAMS, SLOTS_PARAMS(a, A),
                        global uint *edges_before, local uint *scratch) {
    uint edges = 0;
    for (uint i = 0; i < count; i++) {
        uint2 extent = line_extent(frontier_vertices[i], OUTLINE_ARGS);
        if (A_FORM == SPARSE) PREFETCH(a_indices + extent.x);
        if (A_STORED && !MASKS) PREFETCH(a_values + extent.x);
        edges += extent.y - extent.x;
    }
    return edges;
}

// Returns the number of candidates.
INLINE uint expand(uint count, uint edges, FRONTIER_PARAMS, OUTLINE_PARAMS, SLOTS_PARAMS(a, A),
                   global const uint *edges_before, STATE_PARAMS, CANDIDATE_PARAMS,
                   local uint *claims, local uint *scratch, CLOSURE_PARAMS) {
    uint opened = 0;
    for (uint i = 0; i < count; i++) {
        uint source = frontier_vertices[i];
        uint2 extent = line_extent(source, OUTLINE_ARGS);
        State x = frontier_values[i];
        for (ulong k = extent.x; k < extent.y; k++) {
            uint target = TARGET_OF(k, k - extent.x);
            Sum term;
            if (!TERM(k, source, target, x, &term)) continue;
            if (marks[target] & TOUCHED) {
                add_to_candidate(candidates + candidate_of[target], source, term, CLOSURE_ARGS);
                continue;
            }
            open_candidate(opened++, source, target, term, marks, CANDIDATE_ARGS);
            PREFETCH(state + target);
            PREFETCH(offsets + target);
        }
    }
    return opened;
}
