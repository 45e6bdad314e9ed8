/* What this process may use. */
#pragma once

#include <stdint.h>

/* The cores that it may run on, or its control groups' CPU quota, rounded up, if that is less. */
unsigned machine_cores(void);

/* In bytes: the least of the machine's memory, the process's limit and its control groups'. */
uint64_t machine_memory(void);
