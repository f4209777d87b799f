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

// Writes an aligned cache line without reading it first. A kernel that does so must end streaming.
#if defined(__clang__) && defined(__x86_64__)
#define STREAM(line, address) __builtin_nontemporal_store(line, address)
#define END_STREAMING() __builtin_ia32_sfence()
#else
#define STREAM(line, address) (*(address) = (line))
#define END_STREAMING()
#endif

// The first is for a loop that would be vectorised with scatters, which are slower than single
// stores. The second asks that all `count` turns of a loop be one, if its body can be vectorised.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define PRAGMA(text) _Pragma(#text)
#define SCALAR_LOOP PRAGMA(clang loop vectorize(disable))
#define AS_VECTORS(count) \
    PRAGMA(clang loop vectorize_width(count < 16 ? count : 16) interleave_count((count + 15) / 16))
#else
#define SCALAR_LOOP
#define AS_VECTORS(count)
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
