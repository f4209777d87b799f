// Entries of many lines, listed in batches for a CPU. Neither the length of a line nor the fate of
// an entry can be predicted, and a loop over a batch needs no branch for either.

// A batch is full with this many, and has room for a further run.
#define BATCH 256
#define RUN 16

// Each entry k stands beside a number for its line.
#define OWNER(listed) ((listed) >> 32)
#define ENTRY(listed) ((ulong)(uint)(listed))

// Appends a run of the entries [k, end). Returns the new length.
INLINE ulong list_run(ulong *batch, ulong listed, ulong owner, ulong k, ulong end) {
#pragma unroll
    for (ulong step = 0; step < RUN; step++) batch[listed + step] = (owner << 32 | k) + step;
    return listed + min((ulong)RUN, end - k);
}
