/* A portable SIMD vector of eight 32-bit lanes, from GCC's vector extensions. Integer arithmetic
 * gives the same results on every instruction set. */
#pragma once

#include <stdint.h>

enum { LANES = 8 };

typedef uint32_t U32Vector __attribute__((vector_size(LANES * sizeof(uint32_t))));

/* Compiles a second version of a function for AVX2. One of the two is chosen when the program
 * starts, which is before ThreadSanitizer is ready and would crash it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WITH_AVX2_CLONE __attribute__((target_clones("avx2", "default")))
#else
#define WITH_AVX2_CLONE
#endif
