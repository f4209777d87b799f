// What must be known of a list of positions before it is a matrix's.

typedef struct {
    // Those that lie outside the shape, and those that do not come after the one before them.
    uint strays, unsorted;
} Disorder;

// The status counts those that are in the row of the one before them.
KERNEL inspect_positions(global const uint *rows, global const uint *columns, uint count,
                         uint height, uint width, Status status) {
    GROUP_SCRATCH;
    global Disorder *disorder = (global Disorder *)(status + FIRST_NOTE);
    uint strays = 0, unsorted = 0, shared = 0;
    FOR_EACH(k, count) strays += (rows[k] >= height) | (columns[k] >= width);
    FOR_EACH(k, count - 1) {
        bool shares_row = rows[k + 1] == rows[k];
        unsorted += (rows[k + 1] < rows[k]) | (shares_row & (columns[k + 1] <= columns[k]));
        shared += shares_row;
    }
    add_up(&disorder->strays, strays, group_scratch);
    add_up(&disorder->unsorted, unsorted, group_scratch);
    report_count(status, shared, group_scratch);
}
