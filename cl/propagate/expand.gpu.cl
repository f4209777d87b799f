// One work-item for each edge. Those that meet at a vertex find each other in a hash table, and the
// lowest of them adds all their terms, in order and without atomics.

#define PLACES (2 * GROUP_SIZE)

struct Meeting {
    // For each place of the table: its vertex, and the lowest and highest work-item there.
    uint targets[PLACES], firsts[PLACES], lasts[PLACES];
    // For each work-item.
    uint places[GROUP_SIZE], sources[GROUP_SIZE];
    Sum terms[GROUP_SIZE];
};

INLINE void vacate(uint place, local struct Meeting *meeting) {
    meeting->targets[place] = meeting->firsts[place] = NOWHERE;
    meeting->lasts[place] = 0;
}

#define EXPAND_SCRATCH                            \
    local struct Meeting own_meeting;             \
    local struct Meeting *meeting = &own_meeting; \
    for (uint place = LANE; place < PLACES; place += GROUP_SIZE) vacate(place, meeting)

INLINE uint meet_at(uint target, local struct Meeting *meeting) {
    uint place = (target * 2654435761u >> 16) % PLACES, held;
    while ((held = atomic_cmpxchg(meeting->targets + place, NOWHERE, target)) != NOWHERE && held != target)
        place = (place + 1) % PLACES;
    atomic_min(meeting->firsts + place, LANE);
    atomic_max(meeting->lasts + place, LANE);
    return place;
}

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
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return edges;
}

// Returns the number of candidates, and adds its work to `*spent`.
INLINE uint expand(uint count, uint edges, Work work, ulong *spent, local struct Meeting *meeting,
                   local uint *scratch, Closures closures) {
    uint opened = 0, begun = 0, i = 0;
    do {
        uint edge = begun + LANE, target = 0, place = NOWHERE;
        if (edge < edges) {
            i = line_of(work.edges_before, i, count, edge);
            uint source = work.frontier.indices[i];
            uint k = work.a.offsets[source] + (edge - work.edges_before[i]);
            Sum term = {0};
            target = TARGET_OF(k);
            if (is_wanted(i, k, work, closures) && TERM(k, source, target, work.frontier.values[i], &term))
                place = meet_at(target, meeting);
            meeting->sources[LANE] = source;
            meeting->terms[LANE] = term;
        }
        meeting->places[LANE] = place;
        *spent += GROUP_SIZE;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        bool leads = place != NOWHERE && meeting->firsts[place] == LANE;
        bool opens = leads && !(MARKS(target) & TOUCHED);
        uint number = group_scan(opens, &opened, scratch);
        if (leads) {
            if (!opens) number = work.candidate_of[target];
            for (uint lane = LANE, last = meeting->lasts[place]; lane <= last; lane++)
                if (meeting->places[lane] == place)
                    add_to_candidate(number, !opens || lane > LANE, meeting->sources[lane], target,
                                     meeting->terms[lane], work, closures);
            vacate(place, meeting);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while ((begun += GROUP_SIZE) < edges);
    return opened;
}
