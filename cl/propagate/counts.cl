// What a step of a propagation leaves for the host, in the notes of its status.

typedef struct {
    uint added;   // entries that are new to the state
    uint next;    // entries of the next frontier
    uint edges;   // edges that leave it
    uint later;   // entries that wait in the queue, beside those
    uint visits;  // entries of the frontiers that have run
    uint goes_on; // work-groups that have left work for another launch of small rounds
} Counts;

#define COUNTS ((global Counts *)(status + FIRST_NOTE))
#define ADD_TO_COUNT(field, count) add_up(&COUNTS->field, count, group_scratch)
