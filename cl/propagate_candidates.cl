// The candidates of a small round: the entries of frontier·A, in the order in which they were met.

// The state's presence byte of each vertex holds two more marks while the kernel runs.
#define PRESENT 1
#define TOUCHED 2 // it is candidate number `candidate_of[vertex]`
#define SHELVED 4 // it waits for its bucket at `shelf_place[vertex]`

typedef struct {
    Sum sum;
    uint vertex;
    // The lowest inner index so far, or NOWHERE if the sum has vanished.
    uint source;
} Candidate;

#define FRONTIER_PARAMS global uint *frontier_vertices, global State *frontier_values
#define FRONTIER_ARGS frontier_vertices, frontier_values
#define STATE_PARAMS global uchar *marks, global State *state
#define STATE_ARGS marks, state
#define CANDIDATE_PARAMS global uint *candidate_of, global Candidate *candidates
#define CANDIDATE_ARGS candidate_of, candidates
#define EDGE_PARAMS global const uint *offsets, uint longest, SLOTS_PARAMS(a, A)
#define EDGE_ARGS offsets, longest, SLOTS_ARGS(a)

// Every row of a dense matrix is the longest.
#define TARGET_OF(k) (A_FORM == SPARSE ? a_indices[k] : (uint)(k) % longest)

// Whether entry k, the edge from `source` to `target`, gives a term.
#define TERM(k, source, target, x, out) \
    ((A_FORM != BITMAP || a_present[k]) && multiply(source, target, x, read_A(a_values, k), out))

INLINE void open_candidate(uint place, uint source, uint target, Sum term, global uchar *marks,
                           CANDIDATE_PARAMS) {
    marks[target] |= TOUCHED;
    candidate_of[target] = place;
    candidates[place].sum = term;
    candidates[place].vertex = target;
    candidates[place].source = source;
}

// The frontier is in no order, so a sum that takes the first term has to compare their sources.
INLINE void add_to_candidate(global Candidate *candidate, uint source, Sum term, CLOSURE_PARAMS) {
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
