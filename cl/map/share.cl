// What one share of a merge wrote: `count` entries from `start` on, which end these lines.
typedef struct {
    uint first_line, end_line, start, count;
} Share;
