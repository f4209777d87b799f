// The last step of a product with a dense result. With `combine`, each sum is added to the cell of
// `onto`, whose arrays may be the result's own.

#include "primitive/sum"
extern optional Closure combine;

// Returns whether the cell counts: it is present, and was not so in `onto`.
INLINE bool store_sum(ulong cell, bool found, Sum sum, Cells_Sum out, Cells_Sum onto,
                      Closures closures) {
    bool had = false;
#ifdef combine
    had = !onto.present || onto.present[cell];
    found = combine(had, onto.values[cell], found, sum, &sum);
#endif
    if (out.present) out.present[cell] = found;
    if (Sum_STORED) out.values[cell] = sum;
    return found & !had;
}
