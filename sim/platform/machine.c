#include "platform/machine.h"

#include "platform/cgroup.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

static const char THIS_PROCESS[] = "/proc/self";

unsigned machine_cores(void)
{
    cpu_set_t allowed;
    const unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                               ? (unsigned)CPU_COUNT(&allowed)
                               : g_get_num_processors();
    return (unsigned)fmin(cores, ceil(cgroup_limits(THIS_PROCESS).cores));
}

uint64_t machine_memory(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = MIN(bytes, limit.rlim_cur);
    return (uint64_t)fmin((double)bytes, cgroup_limits(THIS_PROCESS).memory);
}
