// The built-in functions that kernels and closures use, declared as the compiler's own header does.
// PoCL 3.1 takes longer to parse that header than to compile most programs, so it is told to skip
// it. A built-in that is missing here is a build error on that driver.

#define BUILT_IN __attribute__((overloadable))
#define PURE_BUILT_IN __attribute__((overloadable, const))

PURE_BUILT_IN size_t get_group_id(uint), get_local_id(uint), get_num_groups(uint);
PURE_BUILT_IN size_t get_global_offset(uint);
BUILT_IN __attribute__((convergent)) void barrier(cl_mem_fence_flags);

#define INTEGER_BUILT_INS(T)                                                            \
    PURE_BUILT_IN T min(T, T), max(T, T), add_sat(T, T), sub_sat(T, T), mul_hi(T, T),   \
        clamp(T, T, T), clz(T), popcount(T), convert_##T##_sat(float);                  \
    IF_F64(PURE_BUILT_IN T convert_##T##_sat(double);)

#define FLOAT_BUILT_INS(T)                                                              \
    PURE_BUILT_IN int isnan(T);                                                         \
    PURE_BUILT_IN T fabs(T), floor(T), ceil(T), round(T), trunc(T), sqrt(T),            \
        cbrt(T), exp(T), exp2(T), expm1(T), log(T), log2(T), log10(T), log1p(T),        \
        sin(T), cos(T), tan(T), asin(T), acos(T), atan(T), sinh(T), cosh(T), tanh(T),   \
        fmin(T, T), fmax(T, T), fmod(T, T), copysign(T, T), hypot(T, T), atan2(T, T),   \
        pow(T, T), fma(T, T, T);

#define ATOMIC_BUILT_INS(P)                                                             \
    BUILT_IN uint atomic_inc(P), atomic_add(P, uint), atomic_min(P, uint),              \
        atomic_max(P, uint), atomic_or(P, uint), atomic_cmpxchg(P, uint, uint);

#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define IF_F64(declaration) declaration
FLOAT_BUILT_INS(double)
#else
#define IF_F64(declaration)
#endif
FLOAT_BUILT_INS(float)
INTEGER_BUILT_INS(char) INTEGER_BUILT_INS(uchar) INTEGER_BUILT_INS(short) INTEGER_BUILT_INS(ushort)
INTEGER_BUILT_INS(int) INTEGER_BUILT_INS(uint) INTEGER_BUILT_INS(long) INTEGER_BUILT_INS(ulong)
ATOMIC_BUILT_INS(volatile global uint *) ATOMIC_BUILT_INS(volatile local uint *)

PURE_BUILT_IN ulong upsample(uint, uint);
PURE_BUILT_IN long upsample(int, uint);
PURE_BUILT_IN char16 convert_char16(int16);
BUILT_IN __attribute__((pure)) uint4 vload4(size_t, const global uint *);
BUILT_IN void vstore4(uint4, size_t, global uint *);
