// An aggregate's last step: from each line's state, if it has one, to its result.

KERNEL finish_states(uint len, SLOTS_PARAMS(state, State), global Out *out, CLOSURE_PARAMS) {
    ulong at = 0;
    FOR_EACH(i, len) {
        bool has_state = SEEK(state, STATE_FORM, i, &at);
        out[i] = finish(has_state, state_values[value_at(STATE_FORM, has_state, at)]);
    }
}
