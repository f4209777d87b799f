// Some vertices at a time, whose entries are sifted in batches.

#include "propagate/batch"

#define SUMS 128

// Adds each entry of a batch that comes from the `earlier` levels to the sum of its owner.
INLINE void add_batch(const ulong *batch, ulong listed, uint2 earlier, global const uint *vertices,
                      bool *has_sum, Sum *sums, Sorted sorted, Sweep sweep, Closures closures) {
    ulong wanted[BATCH + RUN], kept = 0;
    for (ulong n = 0; n < listed; n++) {
        wanted[kept] = batch[n];
        kept += COMES_FROM(earlier, ENTRY(batch[n]));
    }
    for (ulong n = 0; n < kept; n++) {
        ulong v = OWNER(wanted[n]), k = ENTRY(wanted[n]);
        has_sum[v] = add_entry(k, vertices[v], has_sum[v], sums + v, sweep, closures);
    }
}
#define ADD_BATCH() add_batch(batch, listed, earlier, own, has_sum, sums, sorted, sweep, closures)

INLINE void finish_vertices(ulong begin, ulong end, uint level, Sorted sorted, Sweep sweep,
                            Closures closures) {
    uint2 earlier = earlier_levels(level, sorted);
    for (; begin < end; begin += SUMS) {
        global const uint *own = sorted.order + begin;
        ulong count = min((ulong)SUMS, end - begin), batch[BATCH + RUN], listed = 0;
        bool has_sum[SUMS];
        Sum sums[SUMS], zero = {0};
        for (ulong v = 0; v < count; v++) {
            has_sum[v] = false, sums[v] = zero;
            PREFETCH(sweep.columns.offsets + own[v]);
        }
        for (ulong v = 0; v < (earlier.y ? count : 0); v++) {
            PREFETCH(sweep.y + own[v]);
            if (X_STORED) PREFETCH(sweep.x.values + sweep.first_cell + own[v]);
            ulong last = sweep.columns.offsets[own[v] + 1ul];
            for (ulong k = sweep.columns.offsets[own[v]]; k < last; k += RUN) {
                PREFETCH(sweep.columns.indices + k);
                listed = list_run(batch, listed, v, k, last);
                if (listed >= BATCH) ADD_BATCH(), listed = 0;
            }
        }
        ADD_BATCH();
        for (ulong v = 0; v < count; v++)
            finish_vertex(own[v], level, has_sum[v], sums[v], sweep, closures);
    }
}
