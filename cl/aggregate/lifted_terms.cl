// An aggregate's terms: each stored entry, lifted with its index to a state.

// Where the index comes from.
typedef enum {
    POSITION,   // the kernel knows it
    LISTED,     // a sparse entry's coordinates, weighted by the steps
    TRANSPOSED, // a dense cell's place in the other major order, of `minor_step` lines
} IndexSource;

extern IndexSource INDEX_SOURCE;
extern Values Term;
extern bool HAS_GAPS;
extern Closure lift;

typedef struct {
    Slots_Term slots;
    global const uint *optional majors;
    uint major_step, minor_step;
} Terms;

#define HARMLESS_TERMS (INDEX_SOURCE == LISTED ? terms.slots.count : 0)
#define PREFETCH_TERMS(k) if (Term_STORED) PREFETCH(terms.slots.values + (k))

INLINE bool term(Terms terms, ulong line, ulong k, uint position, Sum *out, Closures closures) {
#if INDEX_SOURCE == LISTED
    ulong index = (ulong)terms.slots.indices[k] * terms.minor_step;
    if (terms.majors) index += (ulong)terms.majors[k] * terms.major_step;
#elif INDEX_SOURCE == TRANSPOSED
    uint width = terms.slots.count / terms.minor_step, major = position / width;
    ulong index = (position - major * width) * terms.minor_step + major;
#else
    ulong index = position;
#endif
    *out = lift(read_Term(terms.slots, k), index);
    return !HAS_GAPS || terms.slots.present[k];
}
