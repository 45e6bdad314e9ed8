#include "platform/cgroup.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Splits a file's text at `separator`. The list is empty if the file cannot be read. */
static char **read_parts(const char *folder, const char *name, const char *separator)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", separator, -1);
}

/* The number in the file's word at index `place`. NaN if it is not a positive number, as "max" and
 * -1 are not. */
static double read_number(const char *folder, const char *name, guint place)
{
    g_auto(GStrv) words = read_parts(folder, name, " ");
    const double number = place < g_strv_length(words) ? g_ascii_strtod(words[place], NULL) : 0;
    return number > 0 ? number : NAN;
}

/* A group has only the files of its own version and controllers. A missing file reads as NaN, which
 * fmin ignores. */
static void apply_group(CgroupLimits *limits, const char *folder)
{
    static const char *const MEMORY[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(MEMORY); i++)
        limits->memory = fmin(limits->memory, read_number(folder, MEMORY[i], 0));
    limits->cores =
        fmin(limits->cores, read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1));
    limits->cores = fmin(limits->cores, read_number(folder, "cpu.cfs_quota_us", 0) /
                                            read_number(folder, "cpu.cfs_period_us", 0));
}

/* A mount shows the hierarchy from the group `root` down. The limits of every group between that
 * and the process's own group apply to the process. */
static void apply_groups(CgroupLimits *limits, const char *mount_point, const char *root,
                         const char *own)
{
    const size_t skipped = g_str_equal(root, "/") ? 0 : strlen(root);
    if (!g_str_has_prefix(own, root) || (own[skipped] != '/' && own[skipped] != '\0'))
        return;
    g_auto(GStrv) steps = g_strsplit(own + skipped, "/", -1);
    g_autoptr(GString) folder = g_string_new(mount_point);
    apply_group(limits, folder->str);
    for (char **step = steps; *step; step++) {
        if (**step == '\0')
            continue;
        g_string_append_printf(folder, "/%s", *step);
        apply_group(limits, folder->str);
    }
}

/* Each membership is "ID:CONTROLLERS:PATH". Version 2 lists no controllers, and a mount of version
 * 1 has its own among its options. */
static bool is_mount_of(const char *controllers, const char *type, const char *options)
{
    if (*controllers == '\0')
        return g_str_equal(type, "cgroup2");
    g_auto(GStrv) wanted = g_strsplit(controllers, ",", 2);
    g_auto(GStrv) present = g_strsplit(options, ",", -1);
    return g_str_equal(type, "cgroup") && g_strv_contains((const char *const *)present, wanted[0]);
}

/* The line is "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS", with octal escapes. */
static void apply_mount(CgroupLimits *limits, const char *line, char **memberships)
{
    g_auto(GStrv) fields = g_strsplit(line, " ", -1);
    const guint count = g_strv_length(fields);
    if (count < 10 || !g_str_has_prefix(fields[count - 3], "cgroup"))
        return;
    g_autofree char *root = g_strcompress(fields[3]);
    g_autofree char *mount_point = g_strcompress(fields[4]);
    for (char **membership = memberships; *membership; membership++) {
        g_auto(GStrv) parts = g_strsplit(*membership, ":", 3);
        if (g_strv_length(parts) == 3 &&
            is_mount_of(parts[1], fields[count - 3], fields[count - 1]))
            apply_groups(limits, mount_point, root, parts[2]);
    }
}

CgroupLimits cgroup_limits(const char *process)
{
    CgroupLimits limits = {INFINITY, INFINITY};
    g_auto(GStrv) memberships = read_parts(process, "cgroup", "\n");
    g_auto(GStrv) mounts = read_parts(process, "mountinfo", "\n");
    for (char **mount = mounts; *mount; mount++)
        apply_mount(&limits, *mount, memberships);
    return limits;
}
