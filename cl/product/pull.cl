// A·x by rows, as terms: y[i] = Σⱼ multiply(a[i,j], x[j]).

#include "product/multiply"
extern Form X_FORM;

// With `labels`, line i is row labels[i].
typedef struct {
    global const uint *optional labels;
    Slots_A a;
    Slots_X x;
} Terms;

#define HARMLESS_TERMS (A_FORM == SPARSE ? terms.a.count : 0)
#define PREFETCH_TERMS(k) PREFETCH_ENTRY(terms.a, k)

INLINE bool term(Terms terms, ulong line, ulong k, uint position, Sum *out, Closures closures) {
    const Sum zero = {0};
    *out = zero;
    ulong at = 0;
    uint row = terms.labels ? terms.labels[line] : line, column = INDEX_OF(terms.a, k, position);
    bool has_x = SEEK(terms.x, X_FORM, column, &at);
    X x = read_X(terms.x, value_at(X_FORM, has_x, at));
    return MULTIPLY_ENTRY(terms.a, k, row, column, has_x, x, out);
}
