// The `size` bytes of the value at one position, and then a byte that says whether it is present.
// Taking values as bytes lets one program serve every type.

KERNEL read_entry(SLOTS_PARAMS(a, uchar), MAJORS_PARAMS(a), uint major, uint minor, uint size,
                  global uchar *out) {
    ulong at;
    bool found;
    if (a_indices) {
        uint2 line = find_line(major, 0, a_count, MAJORS_ARGS(a));
        at = lower_bound(a_indices, line.x, line.y, minor);
        found = at < line.y && a_indices[at] == minor;
    } else {
        at = major * a_width + minor;
        found = !a_present || a_present[at];
    }
    // The one byte of a pattern's value is its presence too.
    FOR_EACH(byte, size + 1) {
        out[byte] = found && a_values && byte < size ? a_values[at * size + byte] : found;
    }
}
