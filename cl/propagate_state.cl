// A private copy of a dense vector, with both arrays even if it is full or a pattern.

KERNEL copy_state(SLOTS_PARAMS(from, Value), global uchar *present, global Value *values) {
    FOR_EACH(i, from_count) values[i] = read_Value(from_values, i);
    if (from_present) FOR_EACH(i, from_count) present[i] = from_present[i];
    else FOR_EACH(i, from_count) present[i] = 1;
}
