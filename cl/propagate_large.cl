// The end of a large round: state[j] = update(state[j], c[j]) wherever that gives a value.
// `changed` has a cell for each slot of c.

KERNEL update_state(SLOTS_PARAMS(c, Sum), global uchar *present, global State *state,
                    global uchar *changed_present, global State *changed_values,
                    global uint *report, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint changed = 0, added = 0;
    FOR_EACH(k, c_count) {
        ulong j = C_FORM == SPARSE ? c_indices[k] : k;
        bool had = present[j];
        State value = state[j];
        bool changes = (C_FORM != BITMAP || c_present[k]) &&
                       update(had, state[j], read_Sum(c_values, k), &value);
        changed_present[k] = changes;
        changed_values[k] = value;
        state[j] = changes ? value : state[j];
        present[j] = had | changes;
        changed += changes;
        added += changes & !had;
    }
    report_count(report, changed, group_scratch);
    report_count(report + 1, added, group_scratch);
}
