// What small rounds work on. Their candidates are the entries of frontier·A, in the order in which
// they were met.

#include "primitive/sum"
extern Type State;
extern Values A;
extern Form A_FORM;
extern bool A_IS_READ;
// Whether a vertex that has a state needs no candidate, and whether a sum is its first term.
extern bool MASKS, TAKES_FIRST;
extern Closure multiply;

// The state's presence byte of each vertex holds two more marks while the kernel runs.
#define PRESENT 1
#define TOUCHED 2 // it is candidate number `candidate_of[vertex]`
#define DEFERRED 4 // it waits for its bucket at `deferred_at[vertex]`

typedef struct {
    Sum sum;
    uint vertex;
    // The lowest inner index so far, or NOWHERE if the sum has vanished.
    uint source;
} Candidate;

typedef struct {
    State value;
    // NOWHERE once it has left for the frontier.
    uint vertex;
    uint bucket;
} Deferred;

typedef struct {
    Lines_A a;
    uint longest;
    Cells_State state;
    Entries_State frontier;
    global uint *edges_before;
    global uint *candidate_of;
    global Candidate *candidates;
    global uint *optional deferred_at;
    global Deferred *optional deferred;
} Work;
#define MARKS(vertex) work.state.present[vertex]

// Every row of a dense matrix is the longest.
#define TARGET_OF(k) (A_FORM == SPARSE ? work.a.indices[k] : (uint)(k) % work.longest)

// Whether entry k, the edge from `source` to `target`, gives a term.
#define TERM(k, source, target, x, out) \
    ((A_FORM != BITMAP || work.a.present[k]) && multiply(source, target, x, read_A(work.a, k), out))

INLINE void open_candidate(uint place, uint source, uint target, Sum term, Work work) {
    MARKS(target) |= TOUCHED;
    work.candidate_of[target] = place;
    work.candidates[place].sum = term;
    work.candidates[place].vertex = target;
    work.candidates[place].source = source;
}

// The frontier is in no order, so a sum that takes the first term has to compare their sources.
INLINE void add_to_candidate(global Candidate *candidate, uint source, Sum term,
                             Closures closures) {
    Sum sum = candidate->sum;
    uint earlier = candidate->source;
    if (TAKES_FIRST) {
        candidate->sum = source < earlier ? term : sum;
        candidate->source = min(source, earlier);
        return;
    }
    bool found = add(!SUM_DROPS || earlier != NOWHERE, sum, true, term, &sum);
    candidate->sum = sum;
    if (SUM_DROPS) candidate->source = found ? source : NOWHERE;
}

// Numbers the work-items that have each of two properties, in one scan.
INLINE uint2 number_apart(bool is_x, bool is_y, uint *xs, uint *ys, local uint *scratch) {
    uint totals = 0, before = group_scan(is_y << 16 | is_x, &totals, scratch);
    uint2 numbers = (uint2)(*xs + (before & 0xffff), *ys + (before >> 16));
    *xs += totals & 0xffff;
    *ys += totals >> 16;
    return numbers;
}
