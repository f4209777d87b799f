// What small rounds work on. Their candidates are the entries of frontier·A, in the order in which
// they were met.

#include "primitive/sum"
#include "propagate/queue"
extern Values A;
extern Form A_FORM;
extern bool A_IS_READ;
// Whether a vertex that has a state needs no candidate, whether a term that would change nothing
// by itself is left out, and whether a sum is its first term.
extern bool MASKS, PRUNES, TAKES_FIRST;
extern Closure multiply, update;
// Whether a value that is stored joins the frontier. Without it, all do.
extern optional Closure joins;
// Whether a sum needs no more terms. It is given only if rounds may pull.
extern optional Closure settled;

// The state's presence byte of each vertex holds a second mark during a round.
#define PRESENT 1
#define TOUCHED 2 // it is candidate number `candidate_of[vertex]`

typedef struct {
    Sum sum;
    uint vertex;
    // The lowest inner index so far, or NOWHERE if the sum has vanished.
    uint source;
} Candidate;

// The host gives the arrays of all rows, and the first row of a batch. A work-group moves on to
// its own row, and to its own part of the others: `room` + 1 of a list, or one for each vertex.
typedef struct {
    Lines_A a;
    uint row, room;
    Cells_State state;
    Entries_State frontier;
    global Candidate *candidates;
    global uint *edges_before;
    // Without it, the number of a candidate stands in for the value that it does not have yet.
    global uint *optional candidate_of;
    Queue queue;
    global uint *optional nodes;
} Work;
#define VERTICES work.a.lines
#define MARKS(vertex) work.state.present[vertex]

INLINE void move_to_row(Work *work, ulong place) {
    ulong vertices = work->a.lines, listed = place * (work->room + 1ul);
    work->row += place;
    work->state.present += work->row * vertices;
    work->state.values += work->row * vertices;
    work->frontier.indices += listed;
    work->frontier.values += listed;
    work->candidates += listed;
    work->edges_before += listed;
    work->candidate_of = work->candidate_of ? work->candidate_of + place * vertices
                                            : (global uint *)work->state.values;
}

// FOR_EACH, within one work-group.
#define FOR_OWN(i, count) for (ulong i = LANE; i < (count); i += GROUP_SIZE)

#define TARGET_OF(k) (A_FORM == SPARSE ? work.a.indices[k] : (uint)(k) % VERTICES)

// Whether entry k, the edge from `source` to `target`, gives a term.
#define TERM(k, source, target, x, out)          \
    ((A_FORM != BITMAP || work.a.present[k]) && \
     multiply(work.row, source, target, x, read_A(work.a, k), out))

// Whether entry k, which leaves the frontier's vertex i, may change its target.
INLINE bool is_wanted(ulong i, ulong k, Work work, Closures closures) {
    uint target = TARGET_OF(k);
    if (MASKS || !PRUNES) return !MASKS || !(MARKS(target) & PRESENT);
    Sum term;
    State value;
    return TERM(k, work.frontier.indices[i], target, work.frontier.values[i], &term) &&
           update(MARKS(target) & PRESENT, work.state.values[target], term, &value);
}

// Adds a term to the candidate of `target`, which is at `place`, and is new unless it `was_open`.
// The frontier is in no order, so a sum that takes the first term has to compare their sources.
INLINE void add_to_candidate(uint place, bool was_open, uint source, uint target, Sum term,
                             Work work, Closures closures) {
    global Candidate *candidate = work.candidates + place;
    Sum sum = candidate->sum;
    uint earlier = candidate->source | (was_open - 1u);
    if (TAKES_FIRST) {
        sum = source < earlier ? term : sum;
        source = min(source, earlier);
    } else if (!add(SUM_DROPS ? earlier != NOWHERE : was_open, sum, true, term, &sum)) {
        source = NOWHERE;
    }
    candidate->sum = sum;
    candidate->vertex = target;
    candidate->source = source;
    MARKS(target) |= TOUCHED;
    work.candidate_of[target] = place;
}

// Numbers the work-items' things of two kinds, at most FAN of each, in one scan.
INLINE uint2 number_apart(uint own_xs, uint own_ys, uint *xs, uint *ys, local uint *scratch) {
    uint totals = 0, before = group_scan(own_ys << 16 | own_xs, &totals, scratch);
    uint2 numbers = (uint2)(*xs + (before & 0xffff), *ys + (before >> 16));
    *xs += totals & 0xffff;
    *ys += totals >> 16;
    return numbers;
}
