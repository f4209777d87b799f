// An addition of optional terms: associative, with an absent term as its identity.

extern Values Sum;
extern Closure add;
// Whether two present terms can have an absent sum.
extern bool SUM_DROPS;
// A value that adds nothing, if one is known.
extern optional ulong IDENTITY_BITS;

// Lets the identity stand in for an absent term, so that adding selects nothing.
#define OR_IDENTITY(has_term, term) PICK(Sum, has_term, term, FROM_BITS(Sum, IDENTITY_BITS))
