// y[j] = finish(level, x[j], Σ multiply(y[i], a[i,j])) over the i of earlier levels.
// Each row has `parts` work-groups. The first runs through narrow levels, and all share a wide one.
// Each column is added up whole and in order, so no sharing shows in the result.

#include "primitive/sum"
#include "propagate/levels"
extern Values A, X;
extern Type Y;
extern bool DESCENDS;
extern Closure multiply, finish;

// A work-group moves `y` on to its row, which begins at `first_cell` of x.
typedef struct {
    uint row;
    ulong first_cell;
    Lines_A columns;
    Cells_X x;
    global Y *y;
} Sweep;

// The first of the levels that come before this one, and their number.
INLINE uint2 earlier_levels(uint level, Sorted sorted) {
    return DESCENDS ? (uint2)(level + 1, *sorted.depths - level - 1) : (uint2)(0, level);
}
#define COMES_FROM(earlier, k) (sorted.levels[sweep.columns.indices[k]] - earlier.x < earlier.y)

// Adds the term of entry k, in column j, to a sum that it `had` or not. Says if there is one.
INLINE bool add_entry(ulong k, uint j, bool had, Sum *sum, Sweep sweep, Closures closures) {
    uint i = sweep.columns.indices[k];
    Sum term = {0};
    bool has_term = multiply(sweep.row, i, j, sweep.y[i], read_A(sweep.columns, k), &term);
    return add(had, *sum, has_term, term, sum);
}

INLINE void finish_vertex(ulong j, uint level, bool has_sum, Sum sum, Sweep sweep,
                          Closures closures) {
    bool has_x = !sweep.x.present || sweep.x.present[sweep.first_cell + j];
    sweep.y[j] = finish(level, has_x, read_X(sweep.x, sweep.first_cell + j), has_sum, sum);
}

// Those at the places [begin, end) of the order, which are in one level.
INLINE void finish_vertices(ulong begin, ulong end, uint level, Sorted sorted, Sweep sweep,
                            Closures closures);

// The places in the order of the level that comes after `done` others; none after the last.
INLINE uint2 places_after(uint done, Sorted sorted) {
    uint depth = *sorted.depths, level = DESCENDS ? depth - 1 - done : done;
    return done < depth ? (uint2)(level ? sorted.ends[level - 1] : 0, sorted.ends[level])
                        : (uint2)0;
}

// `before` and `after` have the number of levels that each row has done. A level is wide if it has
// more than `narrow` vertices, and a launch ends after `budget` of them. It counts the rows that
// go on.
KERNEL sweep_levels(Sorted all_sorted, Sweep all, uint parts, uint narrow, ulong budget,
                    global const uint *optional before, global uint *after, Status status,
                    Closures closures) {
    uint row = GROUP / parts, part = GROUP % parts;
    Sorted sorted = all_sorted;
    move_to_levels_of(&sorted, row);
    Sweep sweep = all;
    sweep.row = row;
    sweep.first_cell = (ulong)row * sorted.vertices;
    sweep.y += sweep.first_cell;

    uint depth = *sorted.depths, done = before ? before[row] : 0;
    uint2 places = places_after(done, sorted);
    bool is_wide = places.y - places.x > narrow;
    ulong spent = 0, sharing = is_wide ? parts : 1;
    do {
        ulong size = part < sharing ? places.y - places.x : 0;
        finish_vertices(places.x + size * part / sharing, places.x + size * (part + 1) / sharing,
                        DESCENDS ? depth - 1 - done : done, sorted, sweep, closures);
        SYNC_GLOBAL();
        spent += size + GROUP_SIZE;
        done += done < depth;
        places = places_after(done, sorted);
    } while (!is_wide & (part == 0) & (done < depth) & (places.y - places.x <= narrow) &
             (spent < budget));
    if (part > 0 || LANE > 0) return;
    after[row] = done;
    if (done < depth) atomic_inc(status + COUNT_WORD);
}
