// A·B for dense B.

#include "spgemm/factors"
#include "primitive/store"
