// An aggregate's last step: from each line's state, if it has one, to its result.

KERNEL finish_states(uint len, global const uchar *present, global const State *states,
                     global Out *out, CLOSURE_PARAMS) {
    FOR_EACH(i, len) out[i] = finish(!present || present[i], states[i]);
}
