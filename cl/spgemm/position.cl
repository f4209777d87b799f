// The products of a batch that is a single position of A·B, as terms. Each of the row's entries,
// which begin at `first`, has one product at most.

#include "spgemm/factors"

typedef struct {
    Lines_A a;
    Lines_B b;
    Filter mask;
    uint row, first;
    Selection met;
} Terms;

INLINE bool term(Terms terms, ulong line, ulong entry, uint position, Sum *out, Closures closures) {
    const Lines_A a = terms.a;
    const Lines_B b = terms.b;
    const Sum zero = {0};
    *out = zero;
    if (terms.met.offsets[entry] == terms.met.offsets[entry + 1]) return false;
    uint column, k = terms.first + entry;
    uint q = partner(terms.row, k, terms.met.starts[entry], &column, a, b, terms.mask);
    return q != NOWHERE && PRODUCT(terms.row, k, q, out);
}
