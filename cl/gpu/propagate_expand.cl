// From a frontier to its candidates, with one work-item for each edge. Work-items that meet at
// a vertex take turns, lowest first, so that terms are added in order and without atomics.

#define CLAIMS (4 * GROUP_SIZE)
#define EXPAND_SCRATCH                                                \
    local uint claims[CLAIMS];                                        \
    for (uint i = LANE; i < CLAIMS; i += GROUP_SIZE) claims[i] = NOWHERE

// The number of edges that leave the frontier, and how many come before each of its vertices.
INLINE uint count_edges(uint count, uint enough, FRONTIER_PARAMS, EDGE_PARAMS,
                        global uint *edges_before, local uint *scratch) {
    uint edges = 0, begun = 0;
    do {
        uint i = begun + LANE;
        uint vertex = i < count ? frontier_vertices[i] : 0;
        uint degree = i < count ? offsets[vertex + 1] - offsets[vertex] : 0;
        uint before = group_scan(degree, &edges, scratch);
        if (i <= count) edges_before[i] = before;
    } while ((begun += GROUP_SIZE) <= count);
    SYNC_GLOBAL();
    return edges;
}

// Returns the number of candidates, and adds its work to `*spent`.
INLINE uint expand(uint count, uint edges, FRONTIER_PARAMS, EDGE_PARAMS,
                   global const uint *edges_before, STATE_PARAMS, CANDIDATE_PARAMS,
                   ulong *spent, local uint *claims, local uint *scratch, CLOSURE_PARAMS) {
    uint opened = 0, begun = 0, waiting = 0, i = 0, source = 0, target = 0;
    Sum term = {0};
    bool has_term = false;
    do {
        uint edge = begun + LANE;
        if (waiting == 0 && edge < edges) {
            i = line_of(edges_before, i, count, edge);
            source = frontier_vertices[i];
            uint k = offsets[source] + (edge - edges_before[i]);
            target = TARGET_OF(k);
            has_term = !(MASKS && (marks[target] & PRESENT)) &&
                       TERM(k, source, target, frontier_values[i], &term);
        }
        begun += waiting == 0 ? GROUP_SIZE : 0;
        *spent += GROUP_SIZE;

        local uint *claim = claims + (target * 2654435761u >> 16) % CLAIMS;
        if (has_term) atomic_min(claim, LANE);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        bool has_turn = has_term && *claim == LANE;
        bool opens = has_turn && !(marks[target] & TOUCHED);
        has_term &= !has_turn;

        waiting = 0;
        uint place = number_apart(opens, has_term, &opened, &waiting, scratch).x;
        if (has_turn) *claim = NOWHERE;
        if (opens) open_candidate(place, source, target, term, marks, CANDIDATE_ARGS);
        else if (has_turn)
            add_to_candidate(candidates + candidate_of[target], source, term, CLOSURE_ARGS);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while ((begun < edges) | (waiting > 0));
    return opened;
}
