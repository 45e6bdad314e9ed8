/* The limits that Linux control groups, v1 or v2, put on this process. Containers, systemd and
 * Slurm all work through them. */
#pragma once

/* Each is infinite if there is no limit. */
typedef struct CgroupLimits {
    double memory; /* in bytes */
    double cores;  /* the CPU quota, which may be a fraction */
} CgroupLimits;

/* `process` is the process's folder under /proc. */
CgroupLimits cgroup_limits(const char *process);
