// An aggregate's terms, from cells that are not stored: `element(line, place)` gives each, and it
// is lifted with an index that the steps make of its position.

// How the kernel that adds them up meets the lines. `Walk` has the same numbers.
#define ALONG 0  // each sum runs along a line
#define ACROSS 1 // each sum takes one place of every line
#define FLAT 2   // either way, with all lines taken as one, and the index that the kernel gives

#define TERM_PARAMS ulong t_width, ulong t_line_step, ulong t_place_step
#define TERM_ARGS t_width, t_line_step, t_place_step
#define PREFETCH_TERMS(k) (void)0

// Rows side by side would hide from the compiler that a row's places are consecutive.
#define STACKS (WALK != ACROSS)

#define TERM_IN_LINE(line, k, position, out) \
    computed_term(WALK == FLAT ? 0 : (line), k, position, out, TERM_ARGS, CLOSURE_ARGS)
#define TERM_IN_GRID(slab, k, row, out) TERM_IN_LINE(WALK == ALONG ? (slab) : (row), k, row, out)

INLINE bool computed_term(ulong line, ulong k, uint position, Sum *out, TERM_PARAMS,
                          CLOSURE_PARAMS) {
    ulong place = k - line * t_width;
    Term value;
    bool found = element(line, place, &value);
    *out = lift(value, WALK == FLAT ? position : line * t_line_step + place * t_place_step);
    return found;
}
