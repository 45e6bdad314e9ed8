#include "platform/cgroup.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

static void write_file(const char *name, const char *text)
{
    g_autofree char *path = scratch_path(name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    g_free(scratch_write(name, text));
}

/* In `mounts`, "@" stands for the scratch folder. */
static CgroupLimits limits_with(const char *memberships, const char *mounts)
{
    g_autofree char *folder = scratch_path(".");
    g_autoptr(GString) lines = g_string_new(mounts);
    g_string_replace(lines, "@", folder, 0);
    write_file("cgroup", memberships);
    write_file("mountinfo", lines->str);
    return cgroup_limits(folder);
}

Test(cgroup, version_2_takes_the_least_from_its_own_group_upwards)
{
    static const char MOUNTS[] = "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
                                 "30 22 0:26 / @/my\\040groups rw shared:4 - cgroup2 cgroup2 rw\n";
    write_file("my groups/slurm/job_7/memory.max", "4294967296\n");
    write_file("my groups/slurm/job_7/cpu.max", "max 100000\n");
    write_file("my groups/slurm/job_7/task/memory.max", "max\n");
    write_file("my groups/slurm/job_7/task/cpu.max", "150000 100000\n");
    write_file("my groups/slurm/job_8/memory.high", "1048576\n");
    const CgroupLimits task = limits_with("0::/slurm/job_7/task\n", MOUNTS);
    cr_expect_eq(task.memory, 0x1p32);
    cr_expect_eq(task.cores, 1.5);
    const CgroupLimits other = limits_with("0::/slurm/job_8\n", MOUNTS);
    cr_expect_eq(other.memory, 0x1p20);
    cr_expect(isinf(other.cores));
}

Test(cgroup, version_1_in_a_container_has_a_mount_for_each_controller)
{
    write_file("memory/memory.limit_in_bytes", "9223372036854771712\n");
    write_file("memory/inner/memory.limit_in_bytes", "536870912\n");
    write_file("cpu/cpu.cfs_quota_us", "50000\n");
    write_file("cpu/cpu.cfs_period_us", "100000\n");
    write_file("cpu/other/cpu.cfs_quota_us", "-1\n");
    write_file("cpu/other/cpu.cfs_period_us", "100000\n");
    write_file("cpu/inner/cpu.cfs_quota_us", "1000\n");
    write_file("cpu/inner/cpu.cfs_period_us", "100000\n");
    const CgroupLimits limits =
        limits_with("4:memory:/docker/f00/inner\n2:cpu,cpuacct:/docker/f00/other\n0::/\n",
                    "40 36 0:36 /docker/f00 @/memory ro - cgroup cgroup rw,memory\n"
                    "41 36 0:37 /docker/f00 @/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
    cr_expect_eq(limits.memory, 0x1p29);
    cr_expect_eq(limits.cores, 0.5);
}

Test(cgroup, without_groups_there_is_no_limit)
{
    const CgroupLimits limits = limits_with("", "");
    cr_expect(isinf(limits.memory) && isinf(limits.cores));
}
