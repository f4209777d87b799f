// What every program starts with.

extern uint GROUP_SIZE, LOCAL_BYTES;
extern bool HAS_F64, CLOSURES_LOOP;
// Whether the closures may be called on values whose results are then thrown away.
extern bool MAY_SPECULATE;

// Rust never fuses a multiplication into an addition.
#pragma OPENCL FP_CONTRACT OFF
#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
// So that a device on which it is only switched off refuses it too.
#define double this_device_has_no_f64
#endif

#ifdef __clang__
// Constants that a unit is given switch code on and off.
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
// Vectors may be wider than the CPU's registers. The built-ins are compiled for that CPU too.
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

// Its `fma` can give the wrong sign to an exact zero, which plain arithmetic gets right.
#ifdef __RUSTICL__
#define fma(a, b, c) \
    (fma(a, b, c) == 0 && ((a) == 0 || (b) == 0 || (c) != 0) ? (a) * (b) + (c) : fma(a, b, c))
#endif

// The hint keeps Intel's CPU compiler from vectorising across work-items, in which it can crash on
// the loops of the `cpu` schedule or of a closure.
#if GROUP_SIZE == 1 || CLOSURES_LOOP
#define VECTOR_HINT __attribute__((vec_type_hint(uint4)))
#else
#define VECTOR_HINT
#endif
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) VECTOR_HINT void
// Only a kernel's parameters may be `restrict`: Oclgrind cannot run what inlining others leaves.
#ifdef __QUICK_BUILD__
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

// Every kernel begins with this. A masked load of a constant does not map the constant's page if the
// mask is empty, and takes hundreds of cycles for as long as nothing else has.
#ifdef __AVX512F__
constant uint among_the_constants = 1;
#define BEGIN_KERNEL (void)*(volatile constant uint *)&among_the_constants
#else
#define BEGIN_KERNEL
#endif

// Marks a pointer that may be null.
#define optional
// A kernel cannot take a `bool`.
typedef uint Bool;

// What the host reads in one wait: a closure's fault, a count, and then notes that start at zero.
// It is null if the host will not look.
typedef global uint *Status;
enum { COUNT_WORD = 1, FIRST_NOTE = 2, STATUS_WORDS = 8 };
#define report_count(status, count, scratch) \
    add_up(status ? status + COUNT_WORD : 0, count, scratch)

// Work-groups may take several launches. The offsets of two spare dimensions then say how many came
// before this launch, and how many it lacks.
#define GROUP ((uint)get_group_id(0) + (uint)get_global_offset(1))
#define GROUPS ((uint)get_num_groups(0) + (uint)get_global_offset(2))

// The scalar of type T that has these bits.
#define FROM_BITS(T, bits) (((union { ulong word; T value; }){bits}).value)

// For sets of bits, 64 to a word.
#define BIT(index) (1ul << (index) % 64)
#define IS_SET(bits, index) ((bits)[(index) / 64] >> (index) % 64 & 1)

INLINE uint lowest_bit(ulong bits) { return popcount(~bits & (bits - 1)); }

// Sixteen words at any address, to read or write at once. PoCL's `vstore16` takes four stores.
typedef struct __attribute__((packed, may_alias)) { uint16 words; } Sixteen;
#define SIXTEEN(space, address) (((space Sixteen *)(address))->words)

// No dimension exceeds UINT_MAX, so no index or position equals it.
#define NOWHERE UINT_MAX

// Where the share of work-group `group` in `count` items begins.
// Shares begin at multiples of 32, which keeps loads aligned.
INLINE ulong share_begin(ulong count, uint group) {
    return group >= GROUPS ? count : (count * group / GROUPS) & ~(ulong)31;
}

// Visits each i below `count` once, with neighbouring work-items on neighbouring items.
#define FOR_EACH(i, count)                                                                   \
    for (ulong i = share_begin(count, GROUP) + LANE, i##_end = share_begin(count, GROUP + 1); \
         i < i##_end; i += GROUP_SIZE)

// The same in rounds that the whole work-group takes together, so that the body may use
// group operations. In the last round, IN_SHARE(i) is false for some work-items.
#define FOR_EACH_TOGETHER(i, count)                                                          \
    for (ulong i##_round = share_begin(count, GROUP), i = i##_round + LANE,                  \
               i##_end = share_begin(count, GROUP + 1);                                      \
         i##_round < i##_end; i##_round += GROUP_SIZE, i += GROUP_SIZE)
#define IN_SHARE(i) (i < i##_end)
