// Folds each run of runs.cl strictly in order, for an `add` that may not be associative. One
// work-item takes a whole run, and leaves the result at its last position.
//
// With `keys`, a fold begins with the entry that `start` has at its key, and a run whose key is not
// below `len` has no result.

KERNEL fold_runs(uint count, global const uint *offsets, global const uint *order,
                 global const Term *terms, global const uint *keys, uint len, uint form,
                 SLOTS_PARAMS(start, Start), global uchar *present, global Term *sums,
                 global uint *status, CLOSURE_PARAMS) {
    GROUP_SCRATCH;
    ulong at = 0;
    uint total = 0;
    FOR_EACH(last, count) {
        Term sum = {0};
        bool found = false;
        if (offsets[last + 1] > last && (!keys || keys[last] < len)) {
            found = keys && SEEK(start, form, keys[last], &at);
            if (found) sum = read_Start(start_values, at);
            for (ulong k = offsets[last]; k <= last; k++)
                found = add(found, sum, true, read_Term(terms, order[k]), &sum);
        }
        present[last] = found;
        sums[last] = sum;
        total += found;
    }
    report_count(status, total, group_scratch);
}
