// A·x by columns, with one work-item for each product, however uneven the columns.

#include "product/multiply"
extern Values Sum;
// With no sum to take, a product only sets a flag.
extern bool MARKS;

// Column i of the selection belongs to entry i of x.
typedef struct {
    Selection columns;
    Slots_A a;
    Entries_X x;
    Filter filter;
} Products;

// Product p, which is in `*column` or a later one, and the index that it adds to.
INLINE bool product(Products all, uint p, uint *column, uint *index, Sum *out, Closures closures) {
    uint i = *column = line_of(all.columns.offsets, *column, all.x.count, p);
    uint position = p - all.columns.offsets[i], k = all.columns.starts[i] + position;
    *index = INDEX_OF(all.a, k, position);
    return allows(all.filter, 0, *index) &&
           MULTIPLY_ENTRY(all.a, k, *index, all.x.indices[i], true, read_X(all.x, i), out);
}

#if MARKS
// All that race for a flag write the same byte.
KERNEL mark_products(Products products, global uchar *present, Closures closures) {
    uint column = 0, index;
    Sum term;
    FOR_EACH(p, products.columns.offsets[products.x.count]) {
        if (product(products, p, &column, &index, &term, closures)) present[index] = 1;
    }
}
#else
KERNEL list_products(Products products, global uint *indices, Cells_Sum out, Closures closures) {
    uint column = 0, index;
    FOR_EACH(p, out.len) {
        Sum term = {0};
        out.present[p] = product(products, p, &column, &index, &term, closures);
        indices[p] = index;
        if (Sum_STORED) out.values[p] = term;
    }
}
#endif
