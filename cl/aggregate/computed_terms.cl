// An aggregate's terms, from cells that are not stored: `element(line, place)` gives each, and it
// is lifted with an index that the steps make of its position.

// How the kernel that adds them up meets the lines.
typedef enum {
    ALONG,  // each sum runs along a line
    ACROSS, // each sum takes one place of every line
    FLAT,   // either way, with all lines taken as one, and the index that the kernel gives
} Direction;

extern Direction DIRECTION;
extern Type Term;
extern Closure element, lift;

typedef struct {
    ulong width, line_step, place_step;
} Terms;

#define LINES_ARE_ROWS (DIRECTION == ACROSS)

INLINE bool term(Terms terms, ulong line, ulong k, uint position, Sum *out, Closures closures) {
    if (DIRECTION == FLAT) line = 0;
    ulong place = k - line * terms.width, index = line * terms.line_step + place * terms.place_step;
    Term value;
    bool found = element(line, place, &value);
    *out = lift(value, DIRECTION == FLAT ? position : index);
    return found;
}
