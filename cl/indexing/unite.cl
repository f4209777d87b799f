// A forest that all work-items join at once, with no locks: Rem's union-find with path splitting
// (Dhulipala, Hong and Shun, "ConnectIt", 2020). No vertex has a greater parent, so each tree's root
// is its smallest vertex, whatever the timing. A parent that is read late is still in the same tree.
//
// Two edges at each vertex gather most of a graph in one tree, and an edge can matter after that
// only if it has an end outside (Sutton, Ben-Nun and Barak's Afforest, 2018).

#include "primitive/lines"

typedef enum {
    SEED,      // Copies the given parents. A root takes its first neighbour, if that is smaller.
    LINK_LAST, // Follows each line's last edge.
    GATHER,    // Points each vertex at its root, and guesses the largest tree.
    LINK_FROM, // Follows the edges of the lines outside that tree.
    LINK_TO,   // Follows the edges that lead outside it.
    FINISH,    // Writes the roots out.
} Step;

#define SAMPLES 255

// These processors load and store a word whole, so no locked instruction is needed.
#if defined(__x86_64__) || defined(__aarch64__)
#define PARENT(vertex) parents[vertex]
#define LOWER(vertex, ancestor) (parents[vertex] = (ancestor))
#else
#define PARENT(vertex) atomic_or(parents + (vertex), 0)
#define LOWER(vertex, ancestor) atomic_min(parents + (vertex), ancestor)
#endif

INLINE uint root_of(uint vertex, volatile global uint *parents) {
    uint parent = PARENT(vertex);
    for (uint next; (next = PARENT(parent)) != parent; vertex = parent, parent = next)
        LOWER(vertex, next);
    return parent;
}

// Climbs from whichever side has the greater parent, until the sides meet or a root is hooked.
INLINE void link(uint u, uint v, volatile global uint *parents) {
    for (uint p = PARENT(u), q = PARENT(v); p != q;) {
        uint vertex = p > q ? u : v, parent = max(p, q);
        v = p > q ? v : u;
        q = min(p, q);
        if (vertex == parent) {
            p = atomic_cmpxchg(parents + vertex, vertex, q);
            if (p == vertex) return;
        } else {
            p = PARENT(parent);
            if (p != parent) LOWER(vertex, p);
        }
        u = parent;
    }
}

// Boyer and Moore's vote, which finds a tree that has most of the sample. A bad guess costs only time.
INLINE uint largest_tree(uint len, volatile global uint *parents) {
    uint leader = 0, lead = 0;
    for (ulong i = 0; i < SAMPLES; i++) {
        uint root = root_of(i * len / SAMPLES, parents);
        leader = lead == 0 ? root : leader;
        lead += root == leader ? 1 : -1;
    }
    return leader;
}

// The steps are one kernel, so that it is compiled once. The status counts the given parents that
// are greater than their vertex.
KERNEL unite(Step step, Lines_uchar a, uint len, global const uint *given,
             volatile global uint *parents, global uint *largest, global uint *roots, Status status) {
    GROUP_SCRATCH;
    uint misplaced = 0;
    if (step == SEED) {
        FOR_EACH(vertex, len) {
            uint2 edges = EXTENT(a, vertex);
            uint parent = given[vertex], first = edges.x < edges.y ? a.indices[edges.x] : NOWHERE;
            misplaced += parent > vertex;
            parents[vertex] = min((uint)vertex, parent == vertex ? first : parent);
        }
    } else if (step == LINK_LAST) {
        FOR_EACH(line, a.lines) {
            uint end = a.offsets[line + 1];
            if (end > a.offsets[line]) link(ID_OF(a, line), a.indices[end - 1], parents);
        }
    } else if (step == GATHER || step == FINISH) {
        if (step == GATHER && GROUP == 0 && LANE == 0) *largest = largest_tree(len, parents);
        FOR_EACH(vertex, len) {
            uint root = root_of(vertex, parents);
            if (step == FINISH) roots[vertex] = root;
            else LOWER(vertex, root);
        }
    } else if (step == LINK_TO) {
        uint line = 0, skipped = *largest;
        FOR_EACH(k, a.count) {
            if (PARENT(a.indices[k]) == skipped) continue;
            line = line_of(a.offsets, line, a.lines, k);
            link(ID_OF(a, line), a.indices[k], parents);
        }
    } else {
        const Outline outline = {.lines = a.lines, .offsets = a.offsets};
        uint line = 0, skipped = *largest;
        FOR_EACH_LINE(k, a.count, line, outline) {
            uint vertex = ID_OF(a, line), parent = PARENT(vertex);
            if (parent == skipped) SKIP_LINE(k);
            FOR_EACH_IN_LINE(k) {
                if (PARENT(a.indices[k]) == parent) continue;
                link(vertex, a.indices[k], parents);
                parent = PARENT(vertex);
            }
        }
    }
    report_count(status, misplaced, group_scratch);
}
