// A batch of dot products of A's rows and B's columns: those from position `first` of a mask on.

#include "spgemm/factors"

// `extents` has each one's two lines. With B `by_rows`, the column itself stands in for its line.
typedef struct {
    Lines_A a;
    Lines_B b;
    Bool by_rows;
    uint first;
    global const uint *rows;
    global const uint *columns;
    global uint4 *extents;
} Dots;
