// Heavy rows of A·B in global memory, one batch at a time, with a work-item for each product.
// A batch has A's entries from `first` on, one for each line of `met`.

#include "spgemm/factors"

// Rows are counted from `first_row`, so that the sort has fewer bits to go through.
KERNEL list_batch(Lines_A a, Lines_B b, Filter mask, uint first_row, uint first, Selection met,
                  global uint *rows, global uint *columns, Cells_Sum out, Closures closures) {
    uint entry = 0, row = first_row;
    FOR_EACH(p, out.len) {
        entry = line_of(met.offsets, entry, met.lines, p);
        row = line_of(a.offsets, row, a.lines, first + entry);
        uint column, at = met.starts[entry] + p - met.offsets[entry];
        uint q = partner(row, first + entry, at, &column, a, b, mask);
        Sum term = {0};
        out.present[p] = q != NOWHERE && PRODUCT(row, first + entry, q, &term);
        out.values[p] = term;
        rows[p] = row - first_row;
        columns[p] = column;
    }
}

// `outline` divides a batch's result into its rows.
KERNEL count_batch(uint first_row, Outline outline, Rows out) {
    FOR_EACH(row, outline.lines)
        out.offsets[first_row + row] += outline.offsets[row + 1] - outline.offsets[row];
}

// Earlier batches of the same row have filled its first `filled` entries.
KERNEL place_batch(uint first_row, uint filled, Outline outline, global const uint *rows,
                   Entries_Sum entries, Rows out) {
    FOR_EACH(i, entries.count) {
        uint to = out.offsets[first_row + rows[i]] + filled + i - outline.offsets[rows[i]];
        out.indices[to] = entries.indices[i];
        out.values[to] = entries.values[i];
    }
}
