// A matrix is symmetric if each entry below the diagonal has its mirror image, and there are as
// many above. The status counts the difference of those two numbers.

extern Values Value;

// A work-item stops at its first lone entry, so these only tell whether there are any.
typedef struct {
    uint lone_entries, unequal_values;
} Asymmetry;

INLINE bool differ(Lines_Value a, uint k, uint mirror, global const uchar *significant) {
    global const uchar *own = (global const uchar *)(a.values + k);
    global const uchar *other = (global const uchar *)(a.values + mirror);
    uchar bits = 0;
    for (uint i = 0; i < sizeof(Value); i++) bits |= (own[i] ^ other[i]) & significant[i];
    return bits != 0;
}

KERNEL find_asymmetry(Lines_Value a, global const uchar *significant, Status status) {
    GROUP_SCRATCH;
    uint line = 0, imbalance = 0;
    bool is_lone = false, is_unequal = false;
    FOR_EACH(k, a.count) {
        line = line_of(a.offsets, line, a.lines, k);
        uint major = ID_OF(a, line), minor = a.indices[k];
        imbalance += (minor < major) - (minor > major);
        if (minor >= major) continue;
        uint mirror = locate(a.indices, EXTENT(a, minor), major);
        if ((is_lone = mirror == NOWHERE)) break;
        is_unequal |= Value_STORED && differ(a, k, mirror, significant);
    }
    global Asymmetry *found = (global Asymmetry *)(status + FIRST_NOTE);
    add_up(&found->lone_entries, is_lone, group_scratch);
    add_up(&found->unequal_values, is_unequal, group_scratch);
    report_count(status, imbalance, group_scratch);
}
