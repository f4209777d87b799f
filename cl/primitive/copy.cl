extern Values Value;

// A copy of some cells, with values even if they are a pattern, and flags if `to` has room for them.
KERNEL copy_cells(Cells_Value restrict from, Cells_Value restrict to) {
    FOR_EACH(i, from.len) to.values[i] = read_Value(from, i);
    if (from.present) FOR_EACH(i, from.len) to.present[i] = from.present[i];
    else if (to.present) FOR_EACH(i, from.len) to.present[i] = 1;
}

KERNEL copy_range(global const Value *restrict from, ulong from_first, global Value *restrict to,
                  ulong to_first, uint count) {
    FOR_EACH(i, count) to[to_first + i] = from[from_first + i];
}
