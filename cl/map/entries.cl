// f(left, right) at each entry of the driver: the sparse operand whose form is ALIGNED.
// The other is ALIGNED too, or a BITMAP in either order, or SPARSE and searched line by line.
// It writes values only if `f` COMPUTES new ones, and may do so over an ALIGNED operand's own.

#include "map/combiner"
#include "map/window"
#include "primitive/lines"
extern Form LEFT_FORM, RIGHT_FORM;
extern bool COMPUTES, DROPS;

#define OTHER_FORM (LEFT_FORM == ALIGNED ? RIGHT_FORM : LEFT_FORM)
#define OTHER(field) (LEFT_FORM == ALIGNED ? right.field : left.field)
#define DRIVER(field) (LEFT_FORM == ALIGNED ? left.field : right.field)

KERNEL map_entries(Slots_Left left, Slots_Right right, Outline driver, Outline other,
                   uint major_stride, uint minor_stride, Cells_Out out, Status status,
                   Closures closures) {
    GROUP_SCRATCH;
    uint major = 0, count = 0;
    uint2 rest = 0; // What is left to search of the other's line.
    FOR_EACH_LINE(k, DRIVER(count), major, driver) {
        uint window[WINDOW];
        if (OTHER_FORM == SPARSE) {
            rest = find_line(major, rest.y, OTHER(count), other);
            load_window(window, OTHER(indices), rest.x, rest.y);
        }
        FOR_EACH_IN_LINE(k) {
            uint minor = DRIVER(indices)[k];
            ulong at = k;
            bool has_other = true;
            if (OTHER_FORM == BITMAP) {
                at = major * major_stride + minor * minor_stride;
                has_other = !OTHER(present) || OTHER(present)[at];
            } else if (OTHER_FORM == SPARSE) {
                if (window[WINDOW - 1] < minor) {
                    rest.x = gallop(OTHER(indices), rest.x + WINDOW, rest.y, minor);
                    load_window(window, OTHER(indices), rest.x, rest.y);
                }
                at = rest.x + rank_in_window(window, minor);
                has_other = at < rest.y;
                at = has_other ? at : 0;
                has_other &= OTHER(indices)[at] == minor;
            }
            Left l = read_Left(left, LEFT_FORM == ALIGNED ? k : at);
            Right r = read_Right(right, RIGHT_FORM == ALIGNED ? k : at);
            Out value;
            bool found = f(LEFT_FORM == ALIGNED || has_other, l,
                           RIGHT_FORM == ALIGNED || has_other, r, &value);
            if (COMPUTES) out.values[k] = value;
            if (DROPS) out.present[k] = found;
            count += found;
        }
    }
    report_count(status, count, group_scratch);
}
