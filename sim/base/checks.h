/* Checks that only the sanitizer build makes. An ordinary `assert` is on in every build, as a crash
 * is better than a wrong number, and so it must be cheap. */
#pragma once

#include <assert.h>
#include <stddef.h>

#ifdef HERDSIM_SANITIZE
#include <sanitizer/asan_interface.h>

/* For a condition that takes a loop to test, or that would be tested for every request. */
#define assert_costly(condition) assert(condition)

/* Has AddressSanitizer report any access to memory that a pool has taken back. */
#define POISON(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#define UNPOISON(address, size) ASAN_UNPOISON_MEMORY_REGION(address, size)
#else
#define assert_costly(condition) ((void)(0 && (condition)))
#define POISON(address, size) ((void)(address), (void)(size))
#define UNPOISON(address, size) ((void)(address), (void)(size))
#endif
