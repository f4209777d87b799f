// target[i] = source[i] wherever a mask keeps i, in place. A scalar source has a single value.

extern Values Value;

// At the cells that are `kept`. Reports the change in the number present, and unless it `writes`,
// does only that.
KERNEL assign_listed(Entries_uchar kept, Bool is_scalar, Form form, Slots_Value source, Bool writes,
                     Cells_Value target, Status status) {
    GROUP_SCRATCH;
    ulong at = 0;
    uint change = 0;
    FOR_EACH(k, kept.count) {
        uint cell = kept.indices[k];
        bool had = !target.present || target.present[cell];
        bool has = is_scalar || SEEK(source, form, cell, &at);
        if (writes && has) target.values[cell] = read_Value(source, at);
        if (writes && target.present) target.present[cell] = has;
        change += (uint)has - had;
    }
    report_count(status, change, group_scratch);
}

// By a flag for each cell, from a dense source: first which cells will be present, and how many.
// Each case has a loop of its own, so that no null test slows its vector instructions.
KERNEL assign_flags(uint len, Filter restrict mask,
                    global const uchar *optional restrict source_present,
                    global const uchar *restrict old_present, global uchar *restrict present,
                    Status status) {
    GROUP_SCRATCH;
    uint count = 0;
    if (source_present) {
        FOR_EACH(i, len) {
            uchar had = old_present[i], has = source_present[i];
            count += present[i] = allows_cell(mask, i) ? has : had;
        }
    } else {
        FOR_EACH(i, len) count += present[i] = old_present[i] | allows_cell(mask, i);
    }
    report_count(status, count, group_scratch);
}

KERNEL assign_values(uint len, Filter restrict mask, Bool is_scalar, Cells_Value restrict source,
                     global Value *restrict values) {
    if (is_scalar) {
        Value scalar = read_Value(source, 0);
        FOR_EACH(i, len) {
            Value old = values[i];
            values[i] = allows_cell(mask, i) ? scalar : old;
        }
    } else {
        FOR_EACH(i, len) {
            Value old = values[i], given = read_Value(source, i);
            values[i] = allows_cell(mask, i) ? given : old;
        }
    }
}
