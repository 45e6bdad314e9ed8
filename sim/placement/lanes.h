/* Eight words worked on at once. Whole numbers give the same results with any instructions. */
#pragma once

#include <stdint.h>

enum { LANES = 8 };

typedef uint32_t Lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

/* Also compiles a function for wider instructions, to be chosen when the program starts. That
 * choice is made before ThreadSanitizer is ready, and would crash it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WITH_WIDE_LANES __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_LANES
#endif
