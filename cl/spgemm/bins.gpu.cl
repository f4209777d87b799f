// Rows that are binned by their number of steps, and are multiplied in local memory.

#include "spgemm/factors"
// The most steps of a row that shares a tile with others.
extern uint TILE;

// `rows` are in the order of their bins. `met` has the steps of each entry of A, modulo 2^32.
typedef struct {
    global const uint *rows;
    Selection met;
    // The part of the rows, or of the tiles, that this launch takes.
    uint first, end;
} Binned;

#define STEPS_OF(row) (binned.met.offsets[a.offsets[(row) + 1]] - binned.met.offsets[a.offsets[row]])

// For step p of `row`: its column, and the entry of B to multiply by, else NOWHERE. It moves `*k`
// on to the entry of A that takes the step.
INLINE uint take_step(uint row, uint p, uint *k, uint *column, Binned binned, Lines_A a, Lines_B b,
                      Filter mask) {
    global const uint *before = binned.met.offsets;
    const uint origin = before[a.offsets[row]];
    if (p >= before[a.offsets[row + 1]] - origin) return NOWHERE;
    for (uint end = a.offsets[row + 1]; end - *k > 1;) {
        uint middle = *k + (end - *k) / 2;
        if (before[middle] - origin <= p) *k = middle;
        else end = middle;
    }
    return partner(row, *k, binned.met.starts[*k] + p - (before[*k] - origin), column, a, b, mask);
}
#define TAKE_STEP(row, p, k, column) take_step(row, p, k, column, binned, a, b, mask)
