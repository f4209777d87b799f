// The list of the vertices that wait for a later bucket, in no order and each at most once.

#include "propagate/work"

INLINE void defer(uint place, uint vertex, State value, uint in_bucket, uint *lowest, Work work) {
    MARKS(vertex) |= DEFERRED;
    work.deferred_at[vertex] = place;
    work.deferred[place].value = value;
    work.deferred[place].vertex = vertex;
    work.deferred[place].bucket = in_bucket;
    *lowest = min(*lowest, in_bucket);
}

// Moves all up to the bucket `last` into the frontier, and closes the gaps.
// Returns the lowest bucket that this work-item kept.
INLINE uint take_due(uint last, uint listed, uint *taken, uint *kept, Work work,
                     local uint *scratch) {
    uint lowest = UINT_MAX, begun = 0;
    do {
        uint i = begun + LANE;
        Deferred entry = {.vertex = NOWHERE};
        if (i < listed) entry = work.deferred[i];
        bool waits = entry.vertex != NOWHERE;
        bool is_taken = waits & (entry.bucket <= last), is_kept = waits & !is_taken;
        SYNC_GLOBAL();
        uint2 place = number_apart(is_taken, is_kept, taken, kept, scratch);
        if (is_taken) {
            MARKS(entry.vertex) &= ~DEFERRED;
            work.frontier.indices[place.x] = entry.vertex;
            work.frontier.values[place.x] = entry.value;
        } else if (is_kept) {
            work.deferred_at[entry.vertex] = place.y;
            work.deferred[place.y] = entry;
            lowest = min(lowest, entry.bucket);
        }
    } while ((begun += GROUP_SIZE) < listed);
    SYNC_GLOBAL();
    return lowest;
}
