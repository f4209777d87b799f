// The end of a large round: state[j] = update(state[j], c[j]) wherever that gives a value.
// `changed` has a cell for each of c or, if it SETS_ASIDE those with the others that wait, for
// each vertex.

#include "propagate/counts"
extern Type State;
extern Values Sum;
extern bool LABELLED, HAS_GAPS, SETS_ASIDE;
extern Closure update;
// Whether a value that is stored joins the frontier. Without it, all do.
extern optional Closure joins;

// A CPU goes through absent cells too, which lets the loop be vectorised. Their labels may repeat.
#define SKIPS_ABSENT (!MAY_SPECULATE || LABELLED || GROUP_SIZE > 1)

// If c `is_list`, only as many of its cells are in use as the status has counted.
KERNEL update_state(Cells_Sum c, global const uint *optional labels, Bool is_list,
                    uint counted_before, Outline rows, Cells_State restrict state,
                    Cells_State restrict changed, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint cells = is_list ? status[COUNT_WORD] - counted_before : c.len;
    uint next = 0, added = 0, edges = 0;
    FOR_EACH(k, cells) {
        bool has_c = !HAS_GAPS || c.present[k];
        if (SKIPS_ABSENT && !has_c) {
            if (!SETS_ASIDE) changed.present[k] = 0;
            continue;
        }
        ulong j = LABELLED ? labels[k] : k, to = SETS_ASIDE ? j : k;
        bool had = state.present[j];
        State old = state.values[j], value = old;
        bool changes = update(had, old, read_Sum(c, k), &value) & has_c;
        State earlier = SETS_ASIDE ? changed.values[to] : value;
#ifdef joins
        bool is_next = changes && joins(value), stays = SETS_ASIDE && !changes && changed.present[to];
#else
        bool is_next = changes, stays = SETS_ASIDE ? changed.present[to] : 0;
#endif
        changed.present[to] = is_next | stays;
        changed.values[to] = changes ? value : earlier;
        state.values[j] = changes ? value : old;
        state.present[j] = had | changes;
        next += is_next;
        added += changes & !had;
        edges += (rows.offsets[j + 1] - rows.offsets[j]) & -(uint)is_next;
    }
    ADD_TO_COUNT(added, added);
#if !SETS_ASIDE
    ADD_TO_COUNT(next, next);
    ADD_TO_COUNT(edges, edges);
#endif
}
