// The k best entries of each row of A·B, once `finish` has had its say on them. They go from the
// accumulator through a heap, so the row itself is neither sorted nor stored.

#include "spgemm/accumulate"
#include "primitive/best"
extern Type Kept;
// From a row, a column and a sum to an optional `Kept`.
extern Closure finish;

// Row i has k places in `out`, from i·k on. `kept` is told how many of them it fills.
KERNEL select_rows(Lines_A a, Lines_B b, Filter mask, Claims claims, Accumulators all,
                   global uint *lists, uint k, global Ranked *heaps, Selection kept,
                   Entries_Kept out, Closures closures) {
    global Sum *sums = SUMS_OF(all, GROUP);
    global uint *list = LIST_OF(GROUP);
    global ulong *marks = MARKS_OF(all, GROUP), *listed = marks + all.words;
    global ulong *blocked = listed + all.words;
    global Ranked *heap = heaps + (ulong)GROUP * k;
    for (ulong word = 0; word < all.mark_words; word++) marks[word] = 0;

    FOR_EACH_CLAIMED(row, a) {
        const uint id = ID_OF(a, row);
        if (MASKED) flip_blocked(blocked, id, mask);
        ulong count = add_up_row(row, sums, list, marks, listed, blocked, a, b, mask, closures);
        if (MASKED) flip_blocked(blocked, id, mask);

        uint size = 0;
        Kept value;
        for (ulong i = 0; i < count; i++) {
            uint column = list[i];
            marks[column / 64] = 0;
            if (finish(id, column, sums[column], &value))
                offer((Ranked){rank(value), column}, heap, &size, k);
        }
        for (ulong i = 0; i < size; i++) list[i] = heap[i].index;
        if (size > 1) sort_keys(list, size);
        for (ulong i = 0; i < size; i++) {
            finish(id, list[i], sums[list[i]], &value);
            out.indices[row * k + i] = list[i];
            out.values[row * k + i] = value;
        }
        kept.starts[row] = row * k;
        kept.offsets[row] = size;
    }
}
