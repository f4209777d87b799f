// The places of a uniform sample of each chosen line, in order and with no repeats. A work-item
// draws a whole sample.

#include "primitive/lines"
// From the number of a sample and of a draw to 64 random bits.
extern Closure draw;

#define DRAW_BELOW(end) (uint)mul_hi(draw(line, draws++), (ulong)(end))

// Shell's sort, which needs no room. Returns how many distinct places it leaves at the front.
INLINE uint sort_distinct(global uint *places, uint count) {
    for (ulong gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (ulong i = gap; i < count; i++) {
            uint place = places[i];
            ulong to = i;
            for (; to >= gap && places[to - gap] > place; to -= gap) places[to] = places[to - gap];
            places[to] = place;
        }
    }
    uint distinct = 1;
    for (ulong i = 1; i < count; i++)
        if (places[i] != places[distinct - 1]) places[distinct++] = places[i];
    return distinct;
}

// `samples` has the offsets of the `places`.
KERNEL sample_lines(Outline all, uint count, global const uint *chosen, Selection samples,
                    global uint *places, Closures closures) {
    FOR_EACH(line, samples.lines) {
        const uint2 extent = find_line(chosen[line], 0, count, all);
        const uint wanted = samples.offsets[line + 1] - samples.offsets[line];
        global uint *own = places + samples.offsets[line];
        uint taken = 0, draws = 0;
        // A short line is gone through (Knuth's algorithm S). In a long one, repeats are drawn again.
        if ((extent.y - extent.x) / 4 < wanted && wanted > 1) {
            for (uint place = extent.x; taken < wanted; place++)
                if (DRAW_BELOW(extent.y - place) < wanted - taken) own[taken++] = place;
        }
        for (; taken < wanted; taken = sort_distinct(own, wanted))
            for (uint i = taken; i < wanted; i++) own[i] = extent.x + DRAW_BELOW(extent.y - extent.x);
    }
}
