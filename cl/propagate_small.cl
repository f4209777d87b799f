// Many small rounds of a propagation, in one work-group. It stops before a round with more than
// `most_edges` edges, with more than `room` vertices waiting, or once it has spent its `budget`.
// All that still waits is then left in the frontier's arrays. If others wait too, `parked` outside,
// it runs no bucket after `last_bucket`, and takes a vertex from them when that gets a new value.

// No barrier here is under a condition, and every loop around one runs at least once. PoCL copies
// all the code after each barrier that might be skipped, and then takes minutes to compile it.

// A round's barriers, in units of one edge.
#define ROUND_COST (2 * GROUP_SIZE)

INLINE uint group_min(uint value, local uint *scratch) { return ~group_max(~value, scratch); }

KERNEL small_rounds(SLOTS_PARAMS(start, State), EDGE_PARAMS, STATE_PARAMS,
                    FRONTIER_PARAMS, global uint *edges_before, CANDIDATE_PARAMS,
                    SHELF_PARAMS, global uchar *parked, uint last_bucket, uint most_rounds,
                    uint most_edges, uint room, ulong budget, global uint *report, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    EXPAND_SCRATCH;
    FOR_EACH(i, start_count) {
        frontier_vertices[i] = start_indices[i];
        frontier_values[i] = start_values[i];
    }
    SYNC_GLOBAL();

    uint count = start_count, shelved = 0, rounds = 0, added = 0, edges = 0;
    // `lowest` is no higher than any bucket that this work-item has put on the shelf.
    uint current = 0, lowest = UINT_MAX;
    ulong spent = 0;
    for (bool stops = false, begins = true;; begins = false) {
#if BUCKETS
        // Go on to another bucket once this one is done, or a lower one has come up.
        bool turns = (group_min(lowest, group_scratch) < current) | (count == 0) | begins | stops;
        FOR_EACH(i, turns ? count : 0) {
            State value = frontier_values[i];
            shelve(shelved + i, frontier_vertices[i], value, bucket(value), &lowest, marks,
                   SHELF_ARGS);
        }
        SYNC_GLOBAL();
        uint next = group_min(stops ? UINT_MAX : lowest, group_scratch);
        uint to_sort = turns ? shelved + count : 0;
        if (turns) current = next, count = shelved = 0;
        uint lowest_kept = take_down(current, to_sort, &count, &shelved, FRONTIER_ARGS, marks,
                                     SHELF_ARGS, group_scratch);
        lowest = turns ? lowest_kept : lowest;
        spent += to_sort;
#endif
        if (stops) break;

        edges = count_edges(count, most_edges, FRONTIER_ARGS, EDGE_ARGS, edges_before,
                            group_scratch);
        bool is_held_up = edges > most_edges || (BUCKETS && current > last_bucket);
        bool runs = count > 0 && !is_held_up;
        uint opened = expand(runs ? count : 0, runs ? edges : 0, FRONTIER_ARGS, EDGE_ARGS,
                             edges_before, STATE_ARGS, CANDIDATE_ARGS, &spent, claims,
                             group_scratch, CLOSURE_ARGS);
        spent += ROUND_COST + count;
        rounds += runs;
        count = runs ? 0 : count;

        uint begun = 0;
        do {
            bool is_open = begun + LANE < opened;
            Candidate candidate = candidates[is_open ? begun + LANE : 0];
            uint vertex = candidate.vertex, mark = is_open ? marks[vertex] & ~TOUCHED : 0;
            State value;
            bool changes = is_open && (!SUM_DROPS || candidate.source != NOWHERE) &&
                           update(!MASKS && (mark & PRESENT), state[vertex], candidate.sum, &value);
            bool is_next = changes, needs_shelf = false;
#if BUCKETS
            uint in_bucket = changes ? bucket(value) : 0;
            is_next = changes && in_bucket == current;
            needs_shelf = changes && !is_next && !(mark & SHELVED);
#endif
            uint2 place = number_apart(is_next, needs_shelf, &count, &shelved, group_scratch);
            if (is_open) marks[vertex] = (is_next ? mark & ~SHELVED : mark) | changes;
            if (changes) state[vertex] = value;
            if (is_next) {
                frontier_vertices[place.x] = vertex;
                frontier_values[place.x] = value;
            }
#if BUCKETS
            if (changes && parked) parked[vertex] = 0;
            if (changes && !is_next)
                shelve(needs_shelf ? place.y : shelf_place[vertex], vertex, value, in_bucket,
                       &lowest, marks, SHELF_ARGS);
            else if (is_next && (mark & SHELVED)) shelf[shelf_place[vertex]].vertex = NOWHERE;
#endif
            added += changes && !(mark & PRESENT);
        } while ((begun += GROUP_SIZE) < opened);
        SYNC_GLOBAL();
        stops = count + shelved == 0 || count + shelved > room || is_held_up ||
                rounds == most_rounds || spent > budget;
    }
    added = group_sum(added, group_scratch);
    if (LANE == 0) vstore4((uint4)(rounds, added, count, edges), 0, report + ROUNDS);
}
