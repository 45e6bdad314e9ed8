#include "support/stored_runs.h"

#include "support/scratch.h"

const char SMALL_STAMPEDE[] =
    "name: small\nduration: 15s\nwindow: 100ms\nreplications: 3\n"
    "workloads:\n  readers: {to: cache, rate: 1000/s, arrivals: constant, keys: {count: 1}}\n"
    "tiers:\n  cache: {kind: cache, service_time: 1ms, ttl: 10s, start: filled, next: db}\n"
    "  db: {kind: store, service_time: 200ms}\n"
    "variants:\n  plain: {}\n  single-flight: {cache.coalesce: node}\n"
    "  serve-stale: {cache.stale_while_revalidate: 5s}\n"
    "gates: [db.peak_rate < 500/s, readers.worst_p99 < 50ms]\n"
    "expect_fail: [plain, single-flight]\n";

const char HOSTILE_NAMES[] =
    "name: '../</title><script>document.title=1</script>'\n"
    "description: \"`touch made` \\e[31m <!-- <img src=x onerror=alert(1)>\"\n"
    "duration: 4s\nreplications: 2\n"
    "workloads:\n  '`touch made`': {to: '\"db''', rate: 500/s}\n"
    "tiers:\n  '\"db''': {kind: store, nodes: ['<b>&amp;', '100%s'], service_time: 1ms}\n"
    "events:\n  '<i>$x': {at: 2s, slow: '\"db''', by: 2x}\n"
    "variants:\n  '=1+2': {'`touch made`.rate': 600/s}\n  '</script><script>alert(1)</script>': "
    "{}\n"
    "  '`touch made`|*a*': {}\n  'a\",b''\\n': {}\n  'キャッシュ שלום': {}\n";

const char *const HOSTILE_VARIANTS[] = {"=1+2",
                                        "</script><script>alert(1)</script>",
                                        "`touch made`|*a*",
                                        "a\",b'\\n",
                                        "キャッシュ שלום",
                                        NULL};

char *store_run(const char *scenario)
{
    g_autofree char *path = scratch_write("scenario.yaml", scenario);
    g_autoptr(Process) process = HERDSIM("run", path, "--db", "r.db");
    cr_assert(process->status == 0 || process->status == 1, "%s", process->err);
    return g_steal_pointer(&process->out);
}

char *read_output(const char *name)
{
    g_autofree char *path = scratch_path(name);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}
