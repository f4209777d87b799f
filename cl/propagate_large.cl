// The end of a large round: state[j] = update(state[j], c[j]) wherever that gives a value.
// `changed` has a cell for each of c or, if it PARKS them with those that wait, for each vertex.

// A CPU goes through absent cells too, which lets the loop be vectorised. Their labels may repeat.
#define SKIPS_ABSENT (!MAY_SPECULATE || LABELLED || GROUP_SIZE > 1)

KERNEL update_state(uint len, uint is_list, global const uint *labels,
                    global const uchar *c_present, global const Sum *c_values,
                    global const uint *offsets, global uchar *restrict present,
                    global State *restrict state, global uchar *restrict changed_present,
                    global State *restrict changed_values, global uint *report, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint cells = is_list ? report[SUMS] : len, changed = 0, added = 0, edges = 0;
    FOR_EACH(k, cells) {
        bool has_c = !HAS_GAPS || c_present[k];
        if (SKIPS_ABSENT && !has_c) {
            if (!PARKS) changed_present[k] = 0;
            continue;
        }
        ulong j = LABELLED ? labels[k] : k, to = PARKS ? j : k;
        bool had = present[j];
        State old = state[j], value = old;
        bool changes = update(had, old, read_Sum(c_values, k), &value) & has_c;
        State parked = PARKS ? changed_values[to] : value;
        changed_present[to] = changes | (PARKS ? changed_present[to] : 0);
        changed_values[to] = changes ? value : parked;
        state[j] = changes ? value : old;
        present[j] = had | changes;
        changed += changes;
        added += changes & !had;
        edges += (offsets[j + 1] - offsets[j]) & -(uint)changes;
    }
    ADD_TO_REPORT(ADDED, added);
#if !PARKS
    ADD_TO_REPORT(NEXT, changed);
    ADD_TO_REPORT(EDGES, edges);
#endif
}
