// Adds the later parts to the first, a cache-sized chunk at a time, and counts the sums.

#define CHUNK 512

KERNEL merge_parts(Parts restrict parts, Status status, Closures closures) {
    const Cells_Sum first = parts.first;
    const uint len = first.len;
    uint count = 0;
    ulong share_end = share_begin(len, GROUP + 1);
    for (ulong begin = share_begin(len, GROUP); begin < share_end; begin += CHUNK) {
        ulong end = min(begin + CHUNK, share_end);
        for (uint part = 1; part < parts.count; part++) {
            global const uchar *present = PART_PRESENT(part);
            global const Sum *sums = PART_SUMS(part);
            if (PARTS_HAVE_GAPS) {
                // In a banded matrix, each worker touches few of the chunks.
                uchar is_touched = 0;
                for (ulong i = begin; i < end; i++) is_touched |= present[i];
                if (!is_touched) continue;
            }
            for (ulong i = begin; i < end; i++) {
                Sum sum;
                bool found = add(!PARTS_HAVE_GAPS || first.present[i], first.values[i],
                                 !PARTS_HAVE_GAPS || present[i], sums[i], &sum);
                first.values[i] = sum;
                if (PARTS_HAVE_GAPS) first.present[i] = found;
            }
        }
        for (ulong i = begin; PARTS_HAVE_GAPS && i < end; i++) count += first.present[i];
        if (len == 1) finish_sum(!PARTS_HAVE_GAPS || first.present[0], first.values[0], parts, closures);
    }
    report_count(status, count, 0);
}
