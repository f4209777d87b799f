// Each row of C is added up in a dense accumulator (Gustavson, "Two fast algorithms for sparse
// matrices", 1978). A symbolic pass counts the rows and a numeric one fills them. Light rows do
// without the accumulator, unless there is a mask.

#include "spgemm/shifted"
// Whether there is a mask, which is negated, that is sparse; and one that has flags.
extern bool MASKED, CELLS_MASKED;

// An accumulator's marks are this many sets of bits. Each worker also has a list of columns, with
// room for `words` * 65 and some padding.
enum { BIT_SETS = 3, LIST_PADDING = 16 };
#define LIST_OF(worker) (lists + (worker) * (all.words * 65 + LIST_PADDING))

#define IS_RULED_OUT(id, column) (CELLS_MASKED && !allows_cell(mask, cell_of(mask, id, column)))
#define MAY_BE_LIGHT (!MASKED && !CELLS_MASKED)

// Needs no values, so it serves only where no product or sum can be absent.
KERNEL count_rows(Lines_A a, Lines_B b, Filter mask, Claims claims, Accumulators all,
                  global uint *lists, Light light, Rows out) {
    global uint *last_row = LIST_OF(GROUP);
    for (ulong column = 0; column < all.words * 64; column++) last_row[column] = NOWHERE;

    Merged merged;
    start_merging(&merged);
    // A list that stays in the cache counts faster, unless most rows' keys fit one vector.
    const bool merges = all.are_far || (ulong)a.count * b.count / 16 <= (ulong)a.lines * b.lines;
    FOR_EACH_CLAIMED(row, a) {
        const ulong run = MAY_BE_LIGHT ? run_after(row, chunk.y, &merged, a, b) : 0;
        const ulong limit = run ? row + 1 : chunk.y;
        if (MAY_BE_LIGHT && (merges || run) && is_merged(row, limit, false, &merged, light, a, b)) {
            const uint count = count_merged(row, &merged, light, a);
            for (ulong i = 0; i <= run; i++) out.offsets[row + i] = count;
            row += run;
            continue;
        }
        if (MASKED) {
            uint2 blocked = filter_row(mask, ID_OF(a, row));
            for (ulong e = blocked.x; e < blocked.y; e++) last_row[mask.indices[e]] = row;
        }
        uint id = ID_OF(a, row), count = 0;
        for (ulong k = a.offsets[row], end = a.offsets[row + 1]; k < end; k++) {
            uint2 met = ROW_MET(k, false);
            for (ulong q = met.x; q < met.y; q++) {
                ulong column = b.indices[q];
                count += (last_row[column] != (uint)row) & !IS_RULED_OUT(id, column);
                last_row[column] = row;
            }
        }
        out.offsets[row] = count;
    }
}

INLINE void flip_blocked(global ulong *blocked, uint id, Filter mask) {
    uint2 row = filter_row(mask, id);
    for (ulong e = row.x; e < row.y; e++)
        blocked[mask.indices[e] / 64] ^= BIT(mask.indices[e]);
}

// Leaves in `list` the row's columns, unordered, and marks them. Returns their number.
// Where a sum can vanish, its mark does not tell whether it is `listed`.
INLINE ulong add_up_row(ulong row, global Sum *sums, global uint *list, global ulong *marks,
                        global ulong *listed, global const ulong *blocked, Lines_A a, Lines_B b,
                        Filter mask, Closures closures) {
    ulong count = 0;
    uint id = ID_OF(a, row);
    for (ulong k = a.offsets[row], end = a.offsets[row + 1]; k < end; k++) {
        uint2 met = ROW_MET(k, true);
        uint inner = a.indices[k];
        A left = read_A(a, k);
        for (ulong q = met.x; q < met.y; q++) {
            ulong column = b.indices[q], word = column / 64, bits = marks[word];
            if ((MASKED && IS_SET(blocked, column)) || IS_RULED_OUT(id, column)) continue;
            Sum term;
            bool has_term = multiply(true, left, true, read_B(b, q), id, inner, column, &term);
            marks[word] = add_at_bit(sums, column, bits, has_term, term, closures);
            list[count] = column;
            count += !((DROPS ? listed[word] : bits) & BIT(column));
            if (DROPS) listed[word] |= BIT(column);
        }
    }
    if (!DROPS) return count;
    ulong kept = 0;
    for (ulong i = 0; i < count; i++) {
        uint column = list[kept] = list[i];
        listed[column / 64] = 0;
        kept += IS_SET(marks, column);
    }
    return kept;
}

// Lists the positions of a word's bits, four at a time so that their number is seldom guessed
// wrong. It may write four more than it counts.
INLINE uint list_bits(uint word, ulong bits, global uint *out) {
    uint count = popcount(bits), i = 0;
    do {
#pragma unroll
        for (uint step = 0; step < 4; step++, i++, bits &= bits - 1)
            out[i] = word * 64 + lowest_bit(bits);
    } while (i < count);
    return count;
}

// Both of these write a row in order, and clear its bits.
INLINE void write_by_sorting(ulong count, global const Sum *sums, global uint *list,
                             global ulong *marks, global uint *indices, global Sum *values) {
    sort_keys(list, count);
    for (ulong i = 0; i < count; i++) {
        uint column = indices[i] = list[i];
        values[i] = sums[column];
        marks[column / 64] = 0;
    }
}

INLINE void write_by_bits(ulong count, ulong words, global const Sum *sums, global uint *list,
                          global ulong *marks, global uint *indices, global Sum *values) {
    ulong occupied = 0;
    for (ulong word = 0; word < words; word++) {
        list[occupied] = word;
        occupied += marks[word] != 0;
    }
    // Listing may write a few entries too many, so it goes to the unused part of `list`.
    global uint *ordered = list + words;
    for (ulong i = 0, to = 0; i < occupied; i++) {
        to += list_bits(list[i], marks[list[i]], ordered + to);
        marks[list[i]] = 0;
    }
    for (ulong i = 0; i < count; i++) {
        indices[i] = ordered[i];
        values[i] = sums[ordered[i]];
    }
}

KERNEL fill_rows(Lines_A a, Lines_B b, Filter mask, Claims claims, Accumulators all,
                 global uint *lists, Light light, Rows out, Closures closures) {
    const ulong words = all.words;
    global Sum *sums = SUMS_OF(all, GROUP);
    global uint *list = LIST_OF(GROUP);
    global ulong *marks = MARKS_OF(all, GROUP), *listed = marks + words;
    global ulong *blocked = listed + words;
    for (ulong word = 0; word < all.mark_words; word++) marks[word] = 0;

    Merged merged;
    start_merging(&merged);
    FOR_EACH_CLAIMED(row, a) {
        const bool fills = !DROPS || out.indices;
        global uint *indices = fills ? out.indices + out.offsets[row] : 0;
        global Sum *values = fills ? out.values + out.offsets[row] : 0;
        const ulong run = MAY_BE_LIGHT ? run_after(row, chunk.y, &merged, a, b) : 0;
        if (MAY_BE_LIGHT && is_merged(row, run ? row + 1 : chunk.y, true, &merged, light, a, b)) {
            if (run) {
                const ulong count = out.offsets[row + 1] - out.offsets[row];
                add_up_run(row, run, count, indices, values, &merged, light, a, b, closures);
                row += run;
                continue;
            }
            ulong last = fills ? merged.end - 1 : row;
            uint count =
                add_up_merged(row, last, fills, indices, values, &merged, light, a, b, closures);
            if (!fills) out.offsets[row] = count;
            row = last;
            continue;
        }
        if (MASKED) flip_blocked(blocked, ID_OF(a, row), mask);
        ulong count = add_up_row(row, sums, list, marks, listed, blocked, a, b, mask, closures);
        if (MASKED) flip_blocked(blocked, ID_OF(a, row), mask);

        if (!fills) {
            for (ulong i = 0; i < count; i++) marks[list[i] / 64] = 0;
            out.offsets[row] = count;
        } else if (count <= 16 || count < words) {
            write_by_sorting(count, sums, list, marks, indices, values);
        } else {
            write_by_bits(count, words, sums, list, marks, indices, values);
        }
    }
}
