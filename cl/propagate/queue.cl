// The entries that wait for their buckets: a cell for each vertex, under a tournament tree (Dong et
// al., "Efficient stepping algorithms and implementations for parallel shortest paths", 2021).
// Each node's bound is at most the lowest bucket below it, so removing an entry changes no node.

extern Type State;
extern optional Closure bucket;

// Node p has the children from FAN·p on, and the root, 0, counts as its own first. From
// `first_leaf` on, nodes have cells for children. Both arrays are padded to whole nodes.
enum { FAN = 16 };

typedef struct {
    Cells_State waiting;
    uint first_leaf, height;
    global uint *optional bounds;
} Queue;

#ifdef bucket
#define LEAF_OF(vertex) (queue.first_leaf + (vertex) / FAN)
#define FIRST_CELL(leaf) ((ulong)((leaf) - queue.first_leaf) * FAN)

// Lowers the bounds of a node and its ancestors, while other work-items may do the same.
INLINE void lower_atomically(uint node, uint bound, Queue queue) {
    while (atomic_min(queue.bounds + node, bound) > bound && node > 0) node /= FAN;
}

// The same for the only work-group that uses the queue.
INLINE void lower(uint node, uint bound, Queue queue) {
    if (GROUP_SIZE > 1) lower_atomically(node, bound, queue);
    else for (uint level = 0; level < queue.height; level++, node /= FAN)
        queue.bounds[node] = min(queue.bounds[node], bound);
}

INLINE void enqueue(uint vertex, State value, uint in_bucket, Queue queue) {
    queue.waiting.present[vertex] = 1;
    queue.waiting.values[vertex] = value;
    lower(LEAF_OF(vertex), in_bucket, queue);
}

// A bit for each cell of a leaf that is in the bucket `due`. The others lower `*rest`.
INLINE uint due_cells(uint leaf, uint due, uint *rest, Queue queue, Closures closures) {
    uint bits = 0, lowest = UINT_MAX;
    for (uint i = 0; i < FAN; i++) {
        ulong cell = FIRST_CELL(leaf) + i;
        bool waits = queue.waiting.present[cell];
        uint in_bucket = MAY_SPECULATE || waits ? bucket(queue.waiting.values[cell]) : 0;
        bits |= (uint)(waits & (in_bucket == due)) << i;
        lowest = min(lowest, (waits & (in_bucket != due)) ? in_bucket : UINT_MAX);
    }
    *rest = lowest;
    return bits;
}

// The same for the children of any other node.
INLINE uint due_children(uint node, uint due, uint *rest, Queue queue) {
    uint bits = 0, lowest = UINT_MAX;
    for (uint i = 0; i < FAN; i++) {
        uint bound = queue.bounds[(ulong)node * FAN + i];
        bits |= (uint)(bound == due) << i;
        lowest = min(lowest, bound != due ? bound : UINT_MAX);
    }
    *rest = lowest;
    return bits & ~(uint)(node == 0);
}
#endif
