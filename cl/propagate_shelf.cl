// The shelf holds the vertices that wait for a later bucket, in no order and each at most once.

typedef struct {
    State value;
    // NOWHERE once it has left for the frontier.
    uint vertex;
    uint bucket;
} Shelved;

#define SHELF_PARAMS global uint *shelf_place, global Shelved *shelf
#define SHELF_ARGS shelf_place, shelf

INLINE void shelve(uint place, uint vertex, State value, uint in_bucket, uint *lowest,
                   global uchar *marks, SHELF_PARAMS) {
    marks[vertex] |= SHELVED;
    shelf_place[vertex] = place;
    shelf[place].value = value;
    shelf[place].vertex = vertex;
    shelf[place].bucket = in_bucket;
    *lowest = min(*lowest, in_bucket);
}

// Takes all up to the bucket `last` off the shelf and into the frontier, and closes the gaps.
// Returns the lowest bucket that this work-item kept.
INLINE uint take_down(uint last, uint shelved, uint *taken, uint *kept, FRONTIER_PARAMS,
                      global uchar *marks, SHELF_PARAMS, local uint *scratch) {
    uint lowest = UINT_MAX, begun = 0;
    do {
        uint i = begun + LANE;
        Shelved entry = {.vertex = NOWHERE};
        if (i < shelved) entry = shelf[i];
        bool waits = entry.vertex != NOWHERE;
        bool is_taken = waits & (entry.bucket <= last), is_kept = waits & !is_taken;
        SYNC_GLOBAL();
        uint2 place = number_apart(is_taken, is_kept, taken, kept, scratch);
        if (is_taken) {
            marks[entry.vertex] &= ~SHELVED;
            frontier_vertices[place.x] = entry.vertex;
            frontier_values[place.x] = entry.value;
        } else if (is_kept) {
            shelf_place[entry.vertex] = place.y;
            shelf[place.y] = entry;
            lowest = min(lowest, entry.bucket);
        }
    } while ((begun += GROUP_SIZE) < shelved);
    SYNC_GLOBAL();
    return lowest;
}
