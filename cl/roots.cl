// One round of pointer jumping over the parents `x`: from an ancestor of each slot to a farther
// one. Reports how many have yet to reach a root.
//
// A work-item that is alone in its group walks in order, so it can read the new ancestors of the
// slots behind it. Parents that come before their children are then followed to the end at once.

#define IN_ORDER (GROUP_SIZE == 1)
#define JUMPS (IN_ORDER ? 1 : 3)

// The slot of a present entry, else NOWHERE.
INLINE uint slot_of(uint index, SLOTS_PARAMS(x, uint)) {
    if (FORM == SPARSE) return find(x_indices, x_count, index);
    return index < x_count && (FORM == FULL || x_present[index]) ? index : NOWHERE;
}

KERNEL jump(uint len, SLOTS_PARAMS(x, uint), global const uint *from, global uint *to,
            global uint *status) {
    GROUP_SCRATCH;
    uint begin = share_begin(x_count, GROUP), pending = 0;
    FOR_EACH(k, x_count) {
        if (FORM == BITMAP && !x_present[k]) continue;
        uint ancestor = from[k], slot = slot_of(ancestor, SLOTS_ARGS(x));
        for (uint i = 0; i < JUMPS && slot != NOWHERE; i++) {
            bool is_behind = IN_ORDER && slot - begin < (uint)k - begin;
            ancestor = (is_behind ? to : from)[slot];
            slot = slot_of(ancestor, SLOTS_ARGS(x));
        }
        to[k] = ancestor;
        // Jumps can go right round a cycle, so only `x` tells a root.
        pending += slot == NOWHERE ? ancestor >= len : x_values[slot] != ancestor;
    }
    report_count(status, pending, group_scratch);
}
