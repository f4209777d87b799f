// Many small rounds of a propagation, in one work-group, which counts them. It stops before one with
// more than `most_edges` edges or `room` vertices waiting, or once it has spent its `budget`.
// All that still waits is then left in the frontier's arrays. If others wait too, set `aside`,
// it runs no bucket after `last_bucket`, and takes a vertex from them when that gets a new value.
// Such fused rounds follow Zhang et al., "Optimizing ordered graph algorithms with GraphIt", 2020.

#include "propagate/counts"
#include "propagate/expand"
#include "propagate/deferred"
extern Closure update;
extern optional Closure bucket;

// No barrier here is under a condition, and every loop around one runs at least once. PoCL copies
// all the code after each barrier that might be skipped, and then takes minutes to compile it.

// A round's barriers, in units of one edge.
#define ROUND_COST (2 * GROUP_SIZE)

INLINE uint group_min(uint value, local uint *scratch) { return ~group_max(~value, scratch); }

KERNEL small_rounds(Entries_State start, Work work, global uchar *optional aside, uint last_bucket,
                    uint most_rounds, uint most_edges, uint room, ulong budget, Status status,
                    Closures closures) {
    GROUP_SCRATCH;
    EXPAND_SCRATCH;
    FOR_EACH(i, start.count) {
        work.frontier.indices[i] = start.indices[i];
        work.frontier.values[i] = start.values[i];
    }
    SYNC_GLOBAL();

    uint count = start.count, waiting = 0, rounds = 0, added = 0, edges = 0;
    // `lowest` is no higher than any bucket that this work-item has deferred.
    uint current = 0, lowest = UINT_MAX;
    ulong spent = 0;
    for (bool stops = false, begins = true;; begins = false) {
#ifdef bucket
        // Go on to another bucket once this one is done, or a lower one has come up.
        bool turns = (group_min(lowest, group_scratch) < current) | (count == 0) | begins | stops;
        FOR_EACH(i, turns ? count : 0) {
            State value = work.frontier.values[i];
            defer(waiting + i, work.frontier.indices[i], value, bucket(value), &lowest, work);
        }
        SYNC_GLOBAL();
        uint next = group_min(stops ? UINT_MAX : lowest, group_scratch);
        uint to_sort = turns ? waiting + count : 0;
        if (turns) current = next, count = waiting = 0;
        uint lowest_kept = take_due(current, to_sort, &count, &waiting, work, group_scratch);
        lowest = turns ? lowest_kept : lowest;
        spent += to_sort;
#endif
        if (stops) break;

        edges = count_edges(count, most_edges, work, group_scratch);
        bool is_held_up = edges > most_edges || current > last_bucket;
        bool runs = count > 0 && !is_held_up;
        uint opened = expand(runs ? count : 0, runs ? edges : 0, work, &spent, claims,
                             group_scratch, closures);
        spent += ROUND_COST + count;
        rounds += runs;
        count = runs ? 0 : count;

        uint begun = 0;
        do {
            bool is_open = begun + LANE < opened;
            Candidate candidate = work.candidates[is_open ? begun + LANE : 0];
            uint vertex = candidate.vertex, mark = is_open ? MARKS(vertex) & ~TOUCHED : 0;
            State value;
            bool has_state = !MASKS && (mark & PRESENT);
            bool changes = is_open && (!SUM_DROPS || candidate.source != NOWHERE) &&
                           update(has_state, work.state.values[vertex], candidate.sum, &value);
            bool is_next = changes, needs_place = false;
#ifdef bucket
            uint in_bucket = changes ? bucket(value) : 0;
            is_next = changes && in_bucket == current;
            needs_place = changes && !is_next && !(mark & DEFERRED);
#endif
            uint2 place = number_apart(is_next, needs_place, &count, &waiting, group_scratch);
            if (is_open) MARKS(vertex) = (is_next ? mark & ~DEFERRED : mark) | changes;
            if (changes) work.state.values[vertex] = value;
            if (is_next) {
                work.frontier.indices[place.x] = vertex;
                work.frontier.values[place.x] = value;
            }
#ifdef bucket
            if (changes && aside) aside[vertex] = 0;
            if (changes && !is_next)
                defer(needs_place ? place.y : work.deferred_at[vertex], vertex, value, in_bucket,
                       &lowest, work);
            else if (is_next && (mark & DEFERRED))
                work.deferred[work.deferred_at[vertex]].vertex = NOWHERE;
#endif
            added += changes && !(mark & PRESENT);
        } while ((begun += GROUP_SIZE) < opened);
        SYNC_GLOBAL();
        stops = count + waiting == 0 || count + waiting > room || is_held_up ||
                rounds == most_rounds || spent > budget;
    }
    added = group_sum(added, group_scratch);
    if (LANE > 0) return;
    status[COUNT_WORD] += rounds;
    *COUNTS = (Counts){.added = added, .next = count, .edges = edges};
}
