// The queue, as the whole device uses it between large rounds.

#include "propagate/counts"
#include "propagate/queue"

// It leaves the bounds as they are.
KERNEL set_aside(Entries_State list, Cells_State waiting) {
    FOR_EACH(i, list.count) {
        waiting.present[list.indices[i]] = 1;
        waiting.values[list.indices[i]] = list.values[i];
    }
}

// From bounds that are all UINT_MAX to exact ones.
KERNEL find_bounds(Queue queue, Closures closures) {
    FOR_EACH(i, (FAN - 1ul) * queue.first_leaf) {
        uint leaf = queue.first_leaf + i, lowest;
        due_cells(leaf, UINT_MAX, &lowest, queue, closures);
        if (lowest < UINT_MAX) lower_atomically(leaf, lowest, queue);
    }
}

// Parts the lowest bucket, which is due, from the later ones. Their flags are padded too.
KERNEL split_lowest(Queue restrict queue, Outline restrict rows, global uchar *restrict due,
                    global uchar *restrict later, Status status, Closures closures) {
    GROUP_SCRATCH;
    const Cells_State waiting = queue.waiting;
    uint lowest = queue.bounds[0], due_count = 0, later_count = 0, edges = 0;
    FOR_EACH(j, waiting.len) {
        uint in_bucket = waiting.present[j] ? bucket(waiting.values[j]) : lowest;
        bool is_later = in_bucket != lowest, is_due = waiting.present[j] & !is_later;
        due[j] = is_due;
        later[j] = is_later;
        due_count += is_due;
        later_count += is_later;
        edges += is_due ? rows.offsets[j + 1] - rows.offsets[j] : 0;
    }
    FOR_EACH(j, FIRST_CELL(FAN * queue.first_leaf) - waiting.len) later[waiting.len + j] = 0;
    ADD_TO_COUNT(next, due_count);
    ADD_TO_COUNT(edges, edges);
    ADD_TO_COUNT(later, later_count);
}
