// Folds each run of runs.cl strictly in order, for an `add` that may not be associative. One
// work-item takes a whole run, and leaves the result at its last position.
//
// With `keys`, a fold begins with the entry that `start` has at its key, and a run whose key is not
// below `len` has no result.

extern Values Term, Start;
extern Closure add;

KERNEL fold_runs(Outline runs, global const uint *order, Slots_Term terms,
                 global const uint *optional keys, uint len, Form form, Slots_Start start,
                 Cells_Term out, Status status, Closures closures) {
    GROUP_SCRATCH;
    ulong at = 0;
    uint total = 0;
    FOR_EACH(last, runs.lines) {
        Term sum = {0};
        bool found = false;
        if (runs.offsets[last + 1] > last && (!keys || keys[last] < len)) {
            found = keys && SEEK(start, form, keys[last], &at);
            if (found) sum = read_Start(start, at);
            for (ulong k = runs.offsets[last]; k <= last; k++)
                found = add(found, sum, true, read_Term(terms, order[k]), &sum);
        }
        out.present[last] = found;
        out.values[last] = sum;
        total += found;
    }
    report_count(status, total, group_scratch);
}
