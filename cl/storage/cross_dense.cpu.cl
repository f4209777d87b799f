// It moves a short run of one line, so that reads use whole cache lines,
// and then those of the lines below, so that writes do too.

#define RUN 16

KERNEL cross_dense(uint height, uint width, Cells_Value cells, Cells_Value out) {
    FOR_EACH(item, ((ulong)width + RUN - 1) / RUN * height) {
        uint band = (uint)item / height;
        ulong major = item - band * height, end = min(((ulong)band + 1) * RUN, (ulong)width);
        for (ulong minor = band * RUN; minor < end; minor++) {
            ulong from = major * width + minor, to = minor * height + major;
            if (cells.present) out.present[to] = cells.present[from];
            if (Value_STORED) out.values[to] = cells.values[from];
        }
    }
}
