// One round of pointer jumping over the parents `x`: from an ancestor of each slot to a farther
// one. Reports how many have yet to reach a root (Wyllie, "The complexity of parallel
// computations", 1979).
//
// A work-item that is alone in its group goes in order, so it can read the new ancestors of the
// slots behind it. Parents that come before their children are then followed to the end at once.

extern Form FORM;

#define IN_ORDER (GROUP_SIZE == 1)
#define JUMPS (IN_ORDER ? 1 : 3)

// The slot of a present entry, else NOWHERE.
INLINE uint slot_of(uint index, Slots_uint x) {
    if (FORM == SPARSE) return find(x.indices, x.count, index);
    return index < x.count && (FORM == FULL || x.present[index]) ? index : NOWHERE;
}

KERNEL jump(uint len, Slots_uint x, global const uint *from, global uint *to, Status status) {
    GROUP_SCRATCH;
    uint begin = share_begin(x.count, GROUP), pending = 0;
    FOR_EACH(k, x.count) {
        if (FORM == BITMAP && !x.present[k]) continue;
        uint ancestor = from[k], slot = slot_of(ancestor, x);
        for (uint i = 0; i < JUMPS && slot != NOWHERE; i++) {
            bool is_behind = IN_ORDER && slot - begin < (uint)k - begin;
            ancestor = (is_behind ? to : from)[slot];
            slot = slot_of(ancestor, x);
        }
        to[k] = ancestor;
        // Jumps can go right round a cycle, so only `x` tells a root.
        pending += slot == NOWHERE ? ancestor >= len : x.values[slot] != ancestor;
    }
    report_count(status, pending, group_scratch);
}
