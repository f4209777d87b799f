// The end of a large round: state[j] = update(state[j], c[j]) wherever that gives a value.
// `changed` has a cell for each slot of c.

KERNEL update_state(SLOTS_PARAMS(c, Sum), global const uint *offsets,
                    global uchar *restrict present, global State *restrict state,
                    global uchar *restrict changed_present, global State *restrict changed_values,
                    global uint *report, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    uint changed = 0, added = 0, edges = 0;
    FOR_EACH(k, c_count) {
        ulong j = C_FORM == SPARSE ? c_indices[k] : k;
        bool had = present[j], has_c = C_FORM != BITMAP || c_present[k];
        State old = state[j], value = old;
        // A closure that cannot fail is called regardless, which lets the loop be vectorised.
        bool changes = (has_c || !CAN_FAIL) && update(had, old, read_Sum(c_values, k), &value);
        changes &= has_c;
        changed_present[k] = changes;
        changed_values[k] = value;
        state[j] = changes ? value : old;
        present[j] = had | changes;
        changed += changes;
        added += changes & !had;
        edges += (offsets[j + 1] - offsets[j]) & -(uint)changes;
    }
    report_count(report, changed, group_scratch);
    report_count(report + 1, added, group_scratch);
    report_count(report + 2, edges, group_scratch);
}
