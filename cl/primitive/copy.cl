// A copy of some cells, with values even if they are a pattern, and flags if `to` has room for them.

extern Values Value;

KERNEL copy_cells(Cells_Value restrict from, Cells_Value restrict to) {
    FOR_EACH(i, from.len) to.values[i] = read_Value(from, i);
    if (from.present) FOR_EACH(i, from.len) to.present[i] = from.present[i];
    else if (to.present) FOR_EACH(i, from.len) to.present[i] = 1;
}
