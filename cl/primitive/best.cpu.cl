// The best of a stream of entries, in a heap with the worst of them on top. Most entries are then
// turned away by one comparison.

extern Type RankType;
// Highest for the best value.
extern Closure rank;

typedef struct {
    RankType rank;
    uint index;
} Ranked;

// Of equal ranks, the lower index is the better.
#define IS_WORSE(p, q) (((p).rank < (q).rank) | (((p).rank == (q).rank) & ((p).index > (q).index)))

// Offers an entry to a heap of `*size`, which has `room` for at least one.
INLINE void offer(Ranked entry, global Ranked *heap, uint *size, uint room) {
    ulong at = 0;
    if (*size < room) {
        for (at = (*size)++; at > 0 && IS_WORSE(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else if (entry.rank < heap[0].rank || IS_WORSE(entry, heap[0])) {
        return;
    } else {
        for (ulong child; (child = 2 * at + 1) < room; at = child) {
            child += child + 1 < room && IS_WORSE(heap[child + 1], heap[child]);
            if (IS_WORSE(entry, heap[child])) break;
            heap[at] = heap[child];
        }
    }
    heap[at] = entry;
}
