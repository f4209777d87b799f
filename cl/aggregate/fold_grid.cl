// Sums down the columns of `slabs` dense grids, each `height` by `width` and stored by rows.
// A task is one part's block of rows within a band of columns. Only a lone part reports its count.

#include "aggregate/parts"
// `add`, for a term that is known to come later.
extern Closure append;
// How many columns a CPU's task takes, and the words in which it holds their sums.
extern uint BAND;
extern Type Word;

typedef struct {
    uint slabs, height, width;
} Grid;

// The term of cell k, which is in `row` of grid `slab`.
#define TERM_IN_GRID(slab, k, row, out) \
    term(terms, LINES_ARE_ROWS ? (row) : (slab), k, row, out, closures)
