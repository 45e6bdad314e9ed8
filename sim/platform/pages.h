/* Large blocks of zeroed memory, straight from the operating system. They grow without a copy, and
 * they ask for huge pages, which spare the random accesses of per-key tables most of their TLB
 * misses. */
#pragma once

#include <stddef.h>

/* NULL if the system refuses. */
void *pages_map(size_t bytes);

/* The block may move. On NULL it stays as it was. */
void *pages_grow(void *block, size_t old_bytes, size_t bytes);

void pages_unmap(void *block, size_t bytes);
