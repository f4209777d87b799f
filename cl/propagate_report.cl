// The words that a step of a propagation leaves for the host, as `Counts` reads them.

#define SUMS 1     // present entries of the product
#define ROUNDS 1   // or else, small rounds that ran
#define ADDED 2    // entries that are new to the state
#define NEXT 3     // entries of the next frontier
#define EDGES 4    // edges that leave it
#define LATER 5    // entries that wait for a later bucket
#define LOWEST 6   // the next frontier's bucket, inverted, since words start at zero
#define FOLLOWS 7  // the lowest of the later buckets, inverted too

#define ADD_TO_REPORT(word, count) report_count(report + (word) - 1, count, group_scratch)
