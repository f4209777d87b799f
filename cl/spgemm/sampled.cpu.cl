// A·B at the entries of a sparse mask (SDDMM), where A is full by rows, B is full by columns, and
// nothing DROPS. The terms of several dot products lie end to end, and neighbours are added until
// one is left of each. That needs no more than associativity, and each level is a plain loop to vectorise.

#include "spgemm/factors"

enum { DOTS = 16, WIDEST_SPAN = 64 };

// Only a common operation has a known identity. It commutes, so that terms a vector's width apart
// can be added as they come.
#ifdef IDENTITY_BITS
#define STRANDS 16
#else
#define STRANDS WIDEST_SPAN
#endif

// Adds the terms from `from` on to the dot products at these `rows` and `columns`. Their number,
// `span`, is a power of two. The next batch's columns follow, to be fetched.
INLINE void add_span(uint span, ulong from, uint inner, uint rows[], uint columns[], Sum totals[],
                     Slots_A a, Slots_B b, Closures closures) {
    Sum terms[DOTS * STRANDS], halved[DOTS * STRANDS / 2];
    const uint whole = span;
    span = min(span, (uint)STRANDS);
    for (ulong dot = 0; dot < DOTS; dot++) {
        ulong k = (ulong)rows[dot] * inner + from, q = (ulong)columns[dot] * inner + from;
        ulong ahead = (ulong)columns[DOTS + dot] * inner + from;
#pragma unroll
        for (ulong i = 0; i < WIDEST_SPAN; i += PER_CACHE_LINE(B))
            if (B_IS_READ && i < whole) PREFETCH(b.values + ahead + i);
#define TERM(i, out) \
    multiply(true, read_A(a, k + (i)), true, read_B(b, q + (i)), rows[dot], from + (i), columns[dot], out)
        AS_VECTORS(16) for (ulong i = 0; i < span; i++) {
            Sum sum, term;
            TERM(i, &sum);
#pragma unroll
            for (ulong later = STRANDS; later < WIDEST_SPAN; later += STRANDS)
                if (later < whole) TERM(later + i, &term), add(true, sum, true, term, &sum);
            terms[dot * span + i] = sum;
        }
    }
#define HALVE(in, out, count) \
    AS_VECTORS(16) for (ulong i = 0; i < (count); i++) \
        add(true, in[2 * i], true, in[2 * i + 1], out + i)
#pragma unroll
    for (uint most = STRANDS; most >= 4; most /= 4) {
        if (span < 4) break;
        HALVE(terms, halved, DOTS * span / 2);
        span /= 4;
        HALVE(halved, terms, DOTS * span);
    }
    if (span == 2) HALVE(terms, halved, DOTS);
    for (uint dot = 0; dot < DOTS; dot++)
        add(from > 0, totals[dot], true, span == 2 ? halved[dot] : terms[dot], totals + dot);
}
#define ADD_SPAN(span) add_span(span, from, inner, rows, columns, totals, a, b, closures)

KERNEL sample_products(Lines_uchar mask, uint inner, Slots_A a, Slots_B b, global Sum *restrict out,
                       Closures closures) {
    ulong first = share_begin(mask.count, GROUP), end = share_begin(mask.count, GROUP + 1);
    for (uint line = line_of(mask.offsets, 0, mask.lines, first); first < end; first += DOTS) {
        // The last dot product fills a batch up.
        uint rows[DOTS + RUN_OF_LINES], columns[2 * DOTS];
        const ulong size = min(end - first, (ulong)DOTS);
        if (first + 2 * DOTS <= end)
            for (uint dot = 0; dot < 2 * DOTS; dot++) columns[dot] = mask.indices[first + dot];
        else
            for (uint dot = 0; dot < 2 * DOTS; dot++) columns[dot] = mask.indices[min(first + dot, end - 1)];
        list_lines(rows, first, size, mask.offsets, &line);
        for (ulong dot = size; dot < DOTS; dot++) rows[dot] = line;
        SCALAR_LOOP for (ulong dot = 0; mask.ids && dot < DOTS; dot++)
            rows[dot] = mask.ids[rows[dot]];
        Sum totals[DOTS] = {0};
        ulong from = 0;
        for (; from + WIDEST_SPAN <= inner; from += WIDEST_SPAN) ADD_SPAN(WIDEST_SPAN);
        for (uint span; from < inner; from += span) ADD_SPAN(span = 1 << (31 - clz((uint)(inner - from))));
        for (ulong dot = 0; dot < size; dot++) out[first + dot] = totals[dot];
    }
}
