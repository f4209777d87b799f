// What a step of a propagation leaves for the host, in the notes of its status.

typedef struct {
    uint added;   // entries that are new to the state
    uint next;    // entries of the next frontier
    uint edges;   // edges that leave it
    uint later;   // entries that wait for a later bucket
    uint lowest;  // the next frontier's bucket, inverted, since notes start at zero
    uint follows; // the lowest of the later buckets, inverted too
} Counts;

#define COUNTS ((global Counts *)(status + FIRST_NOTE))
#define ADD_TO_COUNT(field, count) add_up(&COUNTS->field, count, group_scratch)
