// Operations across a work-group, which on this schedule is a single work-item.

#define LANE 0u
#define SYNC_GLOBAL()
#define GROUP_SCRATCH local uint *group_scratch = 0

// OpenCL's own `prefetch` does nothing on CPU runtimes. The second form stops at the second
// level of the cache, where many more fetches can be under way.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#define PREFETCH_EARLY(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define PREFETCH(address) (void)(address)
#define PREFETCH_EARLY(address) (void)(address)
#endif

#define PER_CACHE_LINE(T) ((63 + sizeof(T)) / sizeof(T))

// `condition ? yes : no`, where that is a coin toss. To select a float, x86 before AVX-512 would
// branch, so there the condition is an index.
#if defined(__x86_64__) && !defined(__AVX512F__)
#define PICK(T, condition, yes, no) ((T[2]){no, yes})[(bool)(condition)]
#else
#define PICK(T, condition, yes, no) ((condition) ? (yes) : (no))
#endif

// Sixteen words at any address, to read or write at once. PoCL's `vstore16` takes four stores.
typedef struct __attribute__((packed, may_alias)) { uint16 words; } Sixteen;
#define SIXTEEN(space, address) (((space Sixteen *)(address))->words)

// For a loop that would be vectorised with scatters, which are slower than single stores.
#ifdef __clang__
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable)")
#else
#define SCALAR_LOOP
#endif

INLINE uint group_scan(uint value, uint *running, local uint *scratch) {
    uint before = *running;
    *running += value;
    return before;
}

INLINE uint group_sum(uint value, local uint *scratch) { return value; }

INLINE uint group_max(uint value, local uint *scratch) { return value; }

INLINE void add_up(global uint *total, uint part, local uint *scratch) {
    if (total && part) atomic_add(total, part);
}

INLINE uint sum_of_earlier_groups(global const uint *by_group, local uint *scratch) {
    uint sum = 0;
    for (uint group = 0; group < GROUP; group++) sum += by_group[group];
    return sum;
}

INLINE uint lowest_bit(ulong bits) { return popcount(~bits & (bits - 1)); }
