// A·B for dense B.

#include "spgemm/factors"
#include "primitive/store"

// On a GPU, a large product takes several launches, each with its own shares of the cells.
typedef struct {
    uint number, count;
} Wave;
