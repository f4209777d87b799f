// From a frontier to its candidates.

#include "propagate/work"
