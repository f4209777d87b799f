// Flags the first k entries of each line in the given `order`, and counts them.

KERNEL flag_by_order(Outline outline, uint count, global const uint *order, uint k,
                     global uchar *flags, Status status) {
    GROUP_SCRATCH;
    uint line = 0, kept = 0;
    FOR_EACH(place, count) {
        line = line_of(outline.offsets, line, outline.lines, place);
        kept += flags[order[place]] = place - outline.offsets[line] < k;
    }
    report_count(status, kept, group_scratch);
}
