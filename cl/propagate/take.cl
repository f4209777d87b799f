// From the queue to the frontier, at a cost that follows what is taken.

#include "propagate/work"

#ifdef bucket
// If it `takes`, moves the bucket `due`, which is the root's bound, to the frontier from `*count`
// on. It visits the nodes with that bound, level by level, and gives each the bound of what stays.
// Returns whether there was room for all. If not, the bounds are no longer valid.
INLINE bool take(bool takes, uint due, uint *count, Work work, ulong *spent, local uint *scratch,
                 Closures closures) {
    const Queue queue = work.queue;
    uint visited = 0, listed = takes;
    bool fits = true;
    do {
        uint end = min(listed, visited + GROUP_SIZE), i = visited + LANE;
        uint node = i > 0 && i < end ? work.nodes[i] : 0, bits = 0, rest = 0;
        bool is_leaf = node >= queue.first_leaf;
        if (i < end) {
            bits = is_leaf ? due_cells(node, due, &rest, queue, closures)
                           : due_children(node, due, &rest, queue);
            queue.bounds[node] = rest;
            lower(node / FAN, rest, queue);
        }
        uint found = popcount(bits), taken = *count;
        uint2 place = number_apart(is_leaf * found, !is_leaf * found, &taken, &listed, scratch);
        fits = taken <= work.room && listed <= 2ul * work.room + FAN;
        *count = fits ? taken : *count;
        for (bits = fits ? bits : 0; bits; bits &= bits - 1) {
            uint child = lowest_bit(bits);
            if (is_leaf) {
                ulong vertex = FIRST_CELL(node) + child;
                queue.waiting.present[vertex] = 0;
                work.frontier.indices[place.x] = vertex;
                work.frontier.values[place.x++] = queue.waiting.values[vertex];
                PREFETCH(work.a.offsets + vertex);
            } else {
                work.nodes[place.y++] = node * FAN + child;
            }
        }
        SYNC_GLOBAL();
        *spent += FAN * (end - visited);
        visited = end;
    } while (fits & (visited < listed));
    return fits;
}
#endif
