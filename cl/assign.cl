// target[i] = source[i] wherever a mask keeps i, in place. A scalar source has a single value.

// At the listed `cells`. Reports the change in the number present, and unless it `writes`,
// does only that.
KERNEL assign_listed(uint count, global const uint *cells, uint is_scalar, uint form,
                     SLOTS_PARAMS(source, Value), uint writes, global uchar *present,
                     global Value *values, global uint *status) {
    GROUP_SCRATCH;
    ulong at = 0;
    uint change = 0;
    FOR_EACH(k, count) {
        uint cell = cells[k];
        bool had = !present || present[cell], has = is_scalar || SEEK(source, form, cell, &at);
        if (writes && has) values[cell] = read_Value(source_values, at);
        if (writes && present) present[cell] = has;
        change += (uint)has - had;
    }
    report_count(status, change, group_scratch);
}

#define KEEPS(i) (mask[i] != negated)

// By a flag for each cell, from a dense source: first which cells will be present, and their number.
// Each case has a loop of its own, so that no null test slows its vector instructions.
KERNEL assign_flags(uint len, global const uchar *restrict mask, uint negated,
                    global const uchar *restrict source_present,
                    global const uchar *restrict old_present, global uchar *restrict present,
                    global uint *status) {
    GROUP_SCRATCH;
    uint count = 0;
    if (source_present) {
        FOR_EACH(i, len) {
            uchar had = old_present[i], has = source_present[i];
            count += present[i] = KEEPS(i) ? has : had;
        }
    } else {
        FOR_EACH(i, len) count += present[i] = old_present[i] | KEEPS(i);
    }
    report_count(status, count, group_scratch);
}

KERNEL assign_values(uint len, global const uchar *restrict mask, uint negated, uint is_scalar,
                     global const Value *restrict source_values, global Value *restrict values) {
    if (is_scalar) {
        Value scalar = read_Value(source_values, 0);
        FOR_EACH(i, len) {
            Value old = values[i];
            values[i] = KEEPS(i) ? scalar : old;
        }
    } else {
        FOR_EACH(i, len) {
            Value old = values[i], given = read_Value(source_values, i);
            values[i] = KEEPS(i) ? given : old;
        }
    }
}
