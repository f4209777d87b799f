// The `size` bytes of the value at one position, and then a byte that says whether it is present.
// Taking values as bytes lets one program serve every type.

#include "primitive/lines"

KERNEL read_entry(Slots_uchar a, Outline outline, uint major, uint minor, uint size,
                  global uchar *out) {
    ulong at;
    bool found;
    if (a.indices) {
        uint2 line = find_line(major, 0, a.count, outline);
        at = lower_bound(a.indices, line.x, line.y, minor);
        found = at < line.y && a.indices[at] == minor;
    } else {
        at = major * outline.width + minor;
        found = !a.present || a.present[at];
    }
    // The one byte of a pattern's value is its presence too.
    FOR_EACH(byte, size + 1) {
        out[byte] = found && a.values && byte < size ? a.values[at * size + byte] : found;
    }
}
