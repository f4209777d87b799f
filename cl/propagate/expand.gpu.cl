// One work-item for each edge. Those that meet at a vertex take turns, lowest first, so that
// terms are added in order and without atomics.

#define CLAIMS (4 * GROUP_SIZE)
#define EXPAND_SCRATCH                                                \
    local uint claims[CLAIMS];                                        \
    for (uint i = LANE; i < CLAIMS; i += GROUP_SIZE) claims[i] = NOWHERE

// The number of edges that leave the frontier, and how many come before each of its vertices.
INLINE uint count_edges(uint count, Work work, local uint *scratch) {
    uint edges = 0, begun = 0;
    do {
        uint i = begun + LANE;
        uint vertex = i < count ? work.frontier.indices[i] : 0;
        uint degree = i < count ? work.a.offsets[vertex + 1] - work.a.offsets[vertex] : 0;
        uint before = group_scan(degree, &edges, scratch);
        if (i <= count) work.edges_before[i] = before;
    } while ((begun += GROUP_SIZE) <= count);
    SYNC_GLOBAL();
    return edges;
}

// Returns the number of candidates, and adds its work to `*spent`.
INLINE uint expand(uint count, uint edges, Work work, ulong *spent, local uint *claims,
                   local uint *scratch, Closures closures) {
    uint opened = 0, begun = 0, waiting = 0, i = 0, source = 0, target = 0;
    Sum term = {0};
    bool has_term = false;
    do {
        uint edge = begun + LANE;
        if (waiting == 0 && edge < edges) {
            i = line_of(work.edges_before, i, count, edge);
            source = work.frontier.indices[i];
            uint k = work.a.offsets[source] + (edge - work.edges_before[i]);
            target = TARGET_OF(k);
            has_term = is_wanted(i, k, work, closures) &&
                       TERM(k, source, target, work.frontier.values[i], &term);
        }
        begun += waiting == 0 ? GROUP_SIZE : 0;
        *spent += GROUP_SIZE;

        local uint *claim = claims + (target * 2654435761u >> 16) % CLAIMS;
        if (has_term) atomic_min(claim, LANE);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        bool has_turn = has_term && *claim == LANE;
        bool opens = has_turn && !(MARKS(target) & TOUCHED);
        has_term &= !has_turn;

        waiting = 0;
        uint place = number_apart(opens, has_term, &opened, &waiting, scratch).x;
        if (has_turn) *claim = NOWHERE;
        if (has_turn)
            add_to_candidate(opens ? place : work.candidate_of[target], !opens, source, target,
                             term, work, closures);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while ((begun < edges) | (waiting > 0));
    return opened;
}
