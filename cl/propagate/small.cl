// Many rounds of a propagation in one launch, which counts them. Each row of the state has `parts`
// work-groups. The first runs its small rounds, and all share a round that pulls.
//
// A row is held up by a round with more than `most_edges` edges, or more entries than there is
// room for. What waits is left in the queue if there are buckets, and else in the frontier.
// Such fused rounds follow Zhang et al., "Optimizing ordered graph algorithms with GraphIt", 2020.

#include "propagate/counts"
#include "propagate/expand"
#include "propagate/take"
#include "propagate/pull"

// No barrier here is under a condition, and every loop around one runs at least once. PoCL copies
// all the code after each barrier that might be skipped, and then takes minutes to compile it.

// A round's barriers, in units of one edge.
#define ROUND_COST (2 * GROUP_SIZE)

// What a work-group leaves for the next launch. The frontier is that of all parts together.
typedef struct {
    uint count, edges;
    uint unexplored; // edges that no round has followed
    uint pulls;      // 0 if the frontier is a list; else its bits are set `pulls % 2` of the row's
    uint is_held;
} Progress;

typedef struct {
    uint rounds, visits, most_edges;
    // A round pulls if it has more than `fewest_pulled` edges, and one in `eagerness` of the rest.
    uint fewest_pulled, eagerness;
    // The work after which the launch ends, in edges.
    ulong budget;
} Limits;

// Stores what `update` makes of each candidate, and lists it or, if it is not in the `current`
// bucket, queues it. Returns the size of the next frontier.
INLINE uint settle(uint opened, uint current, uint *added, uint *queued, Work work,
                   local uint *scratch, Closures closures) {
    uint count = 0, begun = 0;
    do {
        bool is_open = begun + LANE < opened;
        Candidate candidate = work.candidates[is_open ? begun + LANE : 0];
        uint vertex = candidate.vertex;
        bool has_state = !MASKS && is_open && (MARKS(vertex) & PRESENT);
        State value;
        bool changes = is_open && (!SUM_DROPS || candidate.source != NOWHERE) &&
                       update(has_state, work.state.values[vertex], candidate.sum, &value);
        bool is_next = changes;
#ifdef joins
        is_next = changes && joins(value);
#endif
#ifdef bucket
        if (changes) {
            uint in_bucket = is_next ? bucket(value) : current;
            bool is_later = in_bucket != current;
            is_next &= !is_later;
            *queued += is_later - work.queue.waiting.present[vertex];
            if (is_later) enqueue(vertex, value, in_bucket, work.queue);
            else work.queue.waiting.present[vertex] = 0;
        }
#endif
        uint place = group_scan(is_next, &count, scratch);
        if (is_open) MARKS(vertex) = has_state | changes;
        if (changes) work.state.values[vertex] = value;
        if (is_next) {
            work.frontier.indices[place] = vertex;
            work.frontier.values[place] = value;
        }
        *added += changes && !has_state;
    } while ((begun += GROUP_SIZE) < opened);
    SYNC_GLOBAL();
    return count;
}

// With nothing `before`, a row begins with its entries of `start`: those that `starts` tell, or
// all. Beside them, `waiting` entries are in the queue. Only the last launch before a wait tells
// what is left.
KERNEL small_rounds(Work all, uint parts, Entries_State start, global const uint *optional starts,
                    uint waiting, Lines_A columns, global ulong *optional all_bits,
                    global const Progress *optional before, global Progress *after, Limits limits,
                    Bool is_last, Status status, Closures closures) {
    GROUP_SCRATCH;
    EXPAND_SCRATCH;
    uint place = GROUP / parts, part = GROUP % parts;
    Work work = all;
    move_to_row(&work, place);

    Progress at = {.unexplored = work.a.count};
    if (before) {
        at = before[place * parts];
        for (uint other = place * parts + 1; other < (place + 1) * parts; other++)
            at.count += before[other].count, at.edges += before[other].edges;
    } else if (part == 0) {
        uint first = starts ? starts[work.row] : 0;
        at.count = starts ? starts[work.row + 1] - first : start.count;
        at.is_held = at.count > work.room;
        FOR_OWN(i, at.is_held ? 0 : at.count) {
            work.frontier.indices[i] = start.indices[first + i];
            work.frontier.values[i] = start.values[first + i];
        }
    }
    SYNC_GLOBAL();

    uint rounds = 0, visits = 0, added = 0, current = 0;
    ulong spent = 0;
#define HAS_ENDED (rounds >= limits.rounds || visits >= limits.visits)
#ifdef settled
    global ulong *bits = all_bits + place * 2 * WORDS;
#define BITS(pulls) (bits + (pulls) % 2 * WORDS)
#define SHOULD_PULL \
    (at.edges > limits.fewest_pulled && (ulong)at.edges * limits.eagerness > at.unexplored)
#endif

    for (bool stops = false, begins = true;; begins = false) {
#ifdef settled
        if (at.pulls > 0 && SHOULD_PULL && !HAS_ENDED) {
            // Parts cannot wait for each other, so they share only the first round of a launch.
            if (stops || (parts > 1 && !begins)) break;
            rounds++, visits += at.count, spent += VERTICES, at.unexplored -= at.edges;
            uint2 next =
                pull(part, parts, BITS(at.pulls), BITS(at.pulls + 1), columns, work, closures);
            at.count = next.x, at.edges = next.y, at.pulls++, added += next.x;
            if (parts > 1) break;
            stops = spent > limits.budget;
            continue;
        }
        if (part > 0) {
            at.count = at.edges = 0;
            break;
        }
        if (at.pulls > 0) list_frontier(BITS(at.pulls), work);
        at.pulls = 0;
        stops |= HAS_ENDED;
#endif
#ifdef bucket
        // Go on to another bucket once this one is done, or a lower one has come up.
        bool turns = (work.queue.bounds[0] < current) | (at.count == 0) | begins | stops;
        SYNC_GLOBAL();
        FOR_OWN(i, turns ? at.count : 0) {
            State value = work.frontier.values[i];
            enqueue(work.frontier.indices[i], value, bucket(value), work.queue);
        }
        SYNC_GLOBAL();
        if (turns) current = work.queue.bounds[0], waiting += at.count, at.count = 0;
        SYNC_GLOBAL();
        bool takes = turns && !stops;
        at.is_held |= !take(takes, current, &at.count, work, &spent, group_scratch, closures);
        waiting -= turns ? at.count : 0;
#endif
        if (stops) break;

        uint listed = at.is_held ? 0 : at.count;
        at.edges = count_edges(listed, work, group_scratch);
#ifdef settled
        // The values of the first frontier need not be those of the state.
        if (SHOULD_PULL && (before || rounds > 0)) {
            mark_frontier(BITS(at.pulls = 1), at.count, work);
            continue;
        }
#endif
        at.is_held |= at.edges > limits.most_edges;
        listed = at.is_held ? 0 : listed;
        uint followed = at.is_held ? 0 : at.edges, queued = 0;
        uint opened = expand(listed, followed, work, &spent, meeting, group_scratch, closures);
        uint next = settle(opened, current, &added, &queued, work, group_scratch, closures);
#ifdef bucket
        waiting += group_sum(queued, group_scratch);
#endif
        rounds += listed > 0, visits += listed, spent += ROUND_COST + listed;
        at.unexplored -= min(followed, at.unexplored);
        at.count = at.is_held ? at.count : next;
        stops = at.count + waiting == 0 || at.is_held || HAS_ENDED || spent > limits.budget;
    }

    ADD_TO_COUNT(added, added);
    if (LANE > 0) return;
    after[GROUP] = at;
    if (part == 0) atomic_add(status + COUNT_WORD, rounds), atomic_add(&COUNTS->visits, visits);
    if (!is_last) return;
    bool goes_on = at.pulls > 0 || (at.count + waiting > 0 && !at.is_held && !HAS_ENDED);
    atomic_add(&COUNTS->goes_on, goes_on);
    atomic_add(&COUNTS->next, at.count);
    atomic_add(&COUNTS->edges, at.edges);
    atomic_add(&COUNTS->later, waiting);
}
