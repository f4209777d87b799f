// A·B at the entries of a mask, where its rows and B's have only a few entries each, as in roads
// and meshes. Loops over such rows spend their time on wrong guesses at their lengths. So one loop
// sifts A's entries, comparing the mask's row with B's in a vector register, and only those that
// match are multiplied. Every operand holds all of its lines.

#include "spgemm/rows"

#define BLOCK 256
// The longest row that is compared at once.
enum { LANES = 4 };

// False only if the two rows share no column.
INLINE bool may_meet(ulong row, ulong inner, Lines_A a, Lines_B b, Filter mask) {
    uint e = mask.offsets[row], wanted = mask.offsets[row + 1] - e;
    uint q = b.offsets[inner], met = b.offsets[inner + 1] - q;
    if (wanted > LANES || met > LANES || (ulong)e + LANES > mask.count ||
        (ulong)q + LANES > b.count)
        return true;
    const uint4 lanes = (uint4)(0, 1, 2, 3);
    uint4 left = vload4(0, mask.indices + e), right = vload4(0, b.indices + q);
    int16 matches = (left.s0123012301230123 == right.s0000111122223333) &
                    (lanes.s0123012301230123 < wanted) & (lanes.s0000111122223333 < met);
    ulong2 halves = as_ulong2(convert_char16(matches));
    return (halves.x | halves.y) != 0;
}

// False only if all of B's row lies before the mask's, as it often does in a triangle.
INLINE bool may_reach(ulong row, ulong inner, Lines_A a, Lines_B b, Filter mask) {
    uint first = min(mask.offsets[row], mask.count - 1), last = max(b.offsets[inner + 1], 1u) - 1;
    return b.indices[last] >= mask.indices[first];
}

// Adds the products of A's entry k straight into the result, going through the shorter row.
INLINE void add_matches(uint row, ulong k, Lines_A a, Lines_B b, Filter mask, Cells_Sum out,
                        Closures closures) {
    uint2 wanted = EXTENT(mask, row), met = EXTENT(b, a.indices[k]);
    bool takes_mask = steps_through_mask(met, wanted, mask);
    uint2 steps = takes_mask ? wanted : met;
    for (uint at = steps.x; at < steps.y; at++) {
        uint e = takes_mask ? at : locate(mask.indices, wanted, b.indices[at]);
        uint q = takes_mask ? locate(b.indices, met, mask.indices[at]) : at;
        if (e == NOWHERE || q == NOWHERE) continue;
        Sum term;
        bool has_term = PRODUCT(row, k, q, &term);
        out.present[e] = add_to(out.values, e, out.present[e], has_term, term, closures);
    }
}

KERNEL sum_thin_rows(Lines_A a, Lines_B b, Filter mask, Claims claims, Cells_Sum out, Status status,
                     Closures closures) {
    uint count = 0;
    for (uint2 rows; CLAIM(a, &rows);) {
        ulong out_begin = mask.offsets[rows.x], out_end = mask.offsets[rows.y];
        for (ulong e = out_begin; e < out_end; e++) out.present[e] = false;

        uint row = rows.x;
        for (ulong base = a.offsets[rows.x], end = a.offsets[rows.y]; base < end; base += BLOCK) {
            uint lines[BLOCK + RUN_OF_LINES], sifted[BLOCK];
            ulong size = min(end - base, (ulong)BLOCK), kept = 0;
            for (ulong i = 0; i < BLOCK; i += 16) PREFETCH(a.indices + base + BLOCK + i);
            list_lines(lines, base, size, a.offsets, &row);
            ulong near = 0;
            for (ulong i = 0; i < size; i++) {
                sifted[near] = i;
                near += may_reach(lines[i], a.indices[base + i], a, b, mask);
            }
            for (ulong n = 0; n < near; n++) {
                ulong i = sifted[kept] = sifted[n];
                kept += may_meet(lines[i], a.indices[base + i], a, b, mask);
            }
            for (ulong i = 0; i < kept; i++)
                add_matches(lines[sifted[i]], base + sifted[i], a, b, mask, out, closures);
        }
        for (ulong e = out_begin; e < out_end; e++) count += out.present[e];
    }
    report_count(status, count, 0);
}
