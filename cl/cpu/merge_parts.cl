// Adds the later parts to the first, a cache-sized chunk at a time, and counts the sums.

#define CHUNK 512

KERNEL merge_parts(uint len, PARTS_PARAMS, global uint *status, CLOSURE_PARAMS) {
    uint count = 0;
    ulong share_end = share_begin(len, GROUP + 1);
    for (ulong begin = share_begin(len, GROUP); begin < share_end; begin += CHUNK) {
        ulong end = min(begin + CHUNK, share_end);
        for (uint part = 1; part < parts; part++) {
            global const uchar *present = later_present + (part - 1) * part_stride;
            global const Sum *sums = later_sums + (part - 1) * part_stride;
            if (PARTS_HAVE_GAPS) {
                // In a banded matrix, each worker touches few of the chunks.
                uchar is_touched = 0;
                for (ulong i = begin; i < end; i++) is_touched |= present[i];
                if (!is_touched) continue;
            }
            for (ulong i = begin; i < end; i++) {
                Sum sum;
                bool found = add(!PARTS_HAVE_GAPS || out_present[i], out_sums[i],
                                 !PARTS_HAVE_GAPS || present[i], sums[i], &sum);
                out_sums[i] = sum;
                if (PARTS_HAVE_GAPS) out_present[i] = found;
            }
        }
        for (ulong i = begin; PARTS_HAVE_GAPS && i < end; i++) count += out_present[i];
    }
    report_count(status, count, 0);
}
