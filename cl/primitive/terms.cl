// What a sum adds up is the caller's choice: a unit that defines the struct `Terms`, and
//     bool term(Terms terms, ulong line, ulong k, uint position, Sum *out, Closures closures)
// for entry k, which is at `position` in its line. It may also define these macros.

extern Terms terms;

// Fetches what the term of entry k will read.
#ifndef PREFETCH_TERMS
#define PREFETCH_TERMS(k) (void)0
#endif
// Below this entry a term may be computed at any position, to be thrown away.
#ifndef HARMLESS_TERMS
#define HARMLESS_TERMS 0
#endif
// Whether the lines of a stack of grids are their rows, rather than the grids.
#ifndef LINES_ARE_ROWS
#define LINES_ARE_ROWS 0
#endif
