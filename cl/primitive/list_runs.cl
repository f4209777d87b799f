// The sum of each run of equal sorted keys, as entries, for so few that one work-group takes them
// all. One work-item adds up a whole run, in order. Sorted key k has the term `terms[order[k]]`.

extern Values Sum;
extern Closure add;

KERNEL list_runs(global const uint *keys, global const uint *order, Cells_Sum terms,
                 Entries_Sum out, Status status, Closures closures) {
    GROUP_SCRATCH;
    uint count = 0;
    FOR_EACH_TOGETHER(first, terms.len) {
        Sum sum = {0};
        bool found = false;
        if (IN_SHARE(first) && (first == 0 || keys[first - 1] != keys[first])) {
            for (ulong k = first; k < terms.len && keys[k] == keys[first]; k++)
                found = add(found, sum, terms.present[order[k]], read_Sum(terms, order[k]), &sum);
        }
        uint place = group_scan(found, &count, group_scratch);
        if (found) out.indices[place] = keys[first];
        if (found && Sum_STORED) out.values[place] = sum;
    }
    if (LANE == 0) status[COUNT_WORD] += count;
}
