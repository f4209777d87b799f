// A dense transposition. It moves a short run of one line, so that reads use whole cache lines,
// and then those of the lines below, so that writes do too.

#define RUN 16

KERNEL cross_dense(uint height, uint width, global const uchar *present,
                   global const Value *values, global uchar *out_present,
                   global Value *out_values) {
    FOR_EACH(item, ((ulong)width + RUN - 1) / RUN * height) {
        uint band = (uint)item / height;
        ulong major = item - band * height, end = min(((ulong)band + 1) * RUN, (ulong)width);
        for (ulong minor = band * RUN; minor < end; minor++) {
            ulong from = major * width + minor, to = minor * height + major;
            if (present) out_present[to] = present[from];
            if (Value_STORED) out_values[to] = values[from];
        }
    }
}
