// Heavy rows of A·B in global memory, one batch at a time, with a work-item for each product.
// A batch has the `count` entries of A from `first` on.

// Rows are counted from `first_row`, so that the sort has fewer bits to go through.
KERNEL list_products(FACTOR_PARAMS, uint first_row, uint first, uint count,
                     global const uint *starts, global const uint *offsets, global uint *rows,
                     global uint *columns, global uchar *present, global Sum *terms,
                     CLOSURE_PARAMS) {
    uint entry = 0, row = first_row;
    FOR_EACH(p, offsets[count]) {
        entry = line_of(offsets, entry, count, p);
        row = line_of(a_offsets, row, a_lines, first + entry);
        uint column, at = starts[entry] + p - offsets[entry];
        uint q = partner(row, first + entry, at, &column, FACTOR_ARGS);
        Sum term = {0};
        present[p] = q != NOWHERE && PRODUCT(row, first + entry, q, &term);
        terms[p] = term;
        rows[p] = row - first_row;
        columns[p] = column;
    }
}

// `offsets` divides a batch's result into its rows.
KERNEL count_batch(uint first_row, uint rows, global const uint *offsets, global uint *counts) {
    FOR_EACH(row, rows) counts[first_row + row] += offsets[row + 1] - offsets[row];
}

// Earlier batches of the same row have filled its first `filled` entries.
KERNEL place_batch(uint first_row, uint filled, global const uint *offsets, uint count,
                   global const uint *rows, global const uint *columns, global const Sum *values,
                   global const uint *out_offsets, global uint *out_indices,
                   global Sum *out_values) {
    FOR_EACH(i, count) {
        uint to = out_offsets[first_row + rows[i]] + filled + i - offsets[rows[i]];
        out_indices[to] = columns[i];
        out_values[to] = values[i];
    }
}
