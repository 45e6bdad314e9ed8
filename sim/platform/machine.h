/* How many cores and how much memory this process may use. */
#pragma once

#include <stdint.h>

/* The number of cores in the process's affinity mask, or its control groups' CPU quota, rounded up,
 * if that is smaller. */
unsigned machine_cores(void);

/* The smallest of the physical memory, the address space limit and the control groups' limit, in
 * bytes. */
uint64_t machine_memory(void);
