// One stable pass of a radix sort. `places[digit * GROUPS + group]` first counts a share's digits;
// once scanned, it says where they go (Satish, Harris and Garland, "Designing efficient sorting
// algorithms for manycore GPUs", 2009).

#define DIGITS (1 << DIGIT_BITS)
