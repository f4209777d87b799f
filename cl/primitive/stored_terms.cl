// Terms that are already in memory, taken in the given `order`.

extern Values Term;
extern bool HAS_GAPS;

typedef struct {
    global const uint *order;
    Cells_Term cells;
} Terms;

INLINE bool term(Terms terms, ulong line, ulong k, uint position, Sum *out, Closures closures) {
    ulong at = terms.order[k];
    *out = read_Term(terms.cells, at);
    return !HAS_GAPS || terms.cells.present[at];
}
