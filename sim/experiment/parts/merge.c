/* Merges the parts of a run into exactly what a single run would have stored. */
#include "experiment/parts/parts.h"

#include "experiment/cost.h"
#include "experiment/experiment.h"
#include "experiment/parts/packing.h"
#include "experiment/result_writer.h"
#include "results/parts.h"

#include <string.h>

enum { MAX_PARTS_LISTED = 20 };

typedef struct PartSet {
    Arena *arena;
    PartRecord first; /* which the others must match */
    const char *first_path;
    GHashTable *paths; /* by the numbers of the parts found */
} PartSet;

static const char *difference(const PartRecord *a, const PartRecord *b)
{
    if (a->part.count != b->part.count)
        return "the number of parts";
    if (a->seed != b->seed)
        return "the seed";
    if (!g_str_equal(a->source, b->source))
        return "the scenario or --set";
    return g_str_equal(a->chosen, b->chosen) ? NULL : "--variant";
}

static bool add_part(PartSet *parts, const char *path, const PartRecord *record, GError **error)
{
    if (!g_str_equal(record->version, HERDSIM_VERSION))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: mismatched part: herdsim %s made it, and this is %s; use one version",
                    path, record->version, HERDSIM_VERSION);
    if (!parts->first_path) {
        parts->first = *record;
        parts->first.source = arena_copy(parts->arena, record->source);
        parts->first.chosen = arena_copy(parts->arena, record->chosen);
        parts->first.file = arena_copy(parts->arena, record->file);
        parts->first_path = path;
    }
    const char *what = difference(&parts->first, record);
    if (what)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: mismatched part: its run %" G_GINT64_FORMAT
                    " differs in %s from run %" G_GINT64_FORMAT " of %s; give the parts of one run",
                    path, record->run, what, parts->first.run, parts->first_path);
    gpointer number = GUINT_TO_POINTER(record->part.number);
    const char *other = g_hash_table_lookup(parts->paths, number);
    g_hash_table_insert(parts->paths, number, (gpointer)path);
    return !other || FAIL(error, STATUS_BAD_INPUT,
                          "duplicate part: %u/%u is in %s and again in %s (run %" G_GINT64_FORMAT
                          "); leave one out, or remove it with 'herdsim delete'",
                          record->part.number, record->part.count, other, path, record->run);
}

/* Opens one database at a time, because there may be more of them than a process can keep open. */
static bool add_database(PartSet *parts, const char *path, GError **error)
{
    g_autoptr(Results) results = results_open(path, ACCESS_READ, error);
    if (!results)
        return false;
    g_autoptr(Arena) arena = arena_create();
    size_t count = 0;
    const PartRecord *records = results_read_parts(results, arena, &count);
    if (!results_check(results, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_part(parts, path, &records[i], error))
            return false;
    return count > 0 ||
           FAIL(error, STATUS_BAD_INPUT,
                "%s: a finished part is missing here; make one with 'herdsim run FILE --part I/N'",
                path);
}

static bool check_complete(const PartSet *parts, GError **error)
{
    const unsigned count = parts->first.part.count;
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned missing = 0;
    for (unsigned number = 1; number <= count; number++)
        if (!g_hash_table_contains(parts->paths, GUINT_TO_POINTER(number)) &&
            missing++ < MAX_PARTS_LISTED)
            g_string_append_printf(names, "%s%u/%u", missing > 1 ? ", " : "", number, count);
    return missing == 0 ||
           FAIL(error, STATUS_BAD_INPUT,
                "missing part%s %s%s; run with --part whatever did not finish, and name every "
                "database",
                missing > 1 ? "s" : "", names->str, missing > MAX_PARTS_LISTED ? " and more" : "");
}

static const Scenario *read_scenario(Reader *reader, const PartRecord *part, GError **error)
{
    g_auto(GStrv) chosen = g_strsplit(part->chosen, "\n", -1);
    const Scenario *scenario = scenario_read(
        reader, part->file, part->source, strlen(part->source),
        (ScenarioOptions){.variants = (const char *const *)chosen, .allows_unused_settings = true});
    if (!scenario)
        g_set_error(error, HERDSIM_ERROR, STATUS_BAD_INPUT, "in the parts' scenario, %s",
                    (const char *)reader->problems->pdata[0]);
    return scenario;
}

typedef struct Merger {
    const PartSet *parts;
    Results *results;
    ResultWriter *writer;
    const atomic_bool *interrupt;
    uint64_t job;
} Merger;

static bool add_replication(Merger *merger, SweepPoint *point, uint64_t traces, uint64_t number,
                            GError **error)
{
    const unsigned part = (unsigned)(merger->job % merger->parts->first.part.count) + 1;
    const char *path = g_hash_table_lookup(merger->parts->paths, GUINT_TO_POINTER(part));
    g_autoptr(GBytes) bytes = results_read_gathered(merger->results, merger->job++);
    if (atomic_load(merger->interrupt))
        return FAIL(error, STATUS_INTERRUPTED, "interrupted");
    if (!results_check(merger->results, error))
        return false;
    if (!bytes || !packed_is_undamaged(bytes))
        return FAIL(error, STATUS_BAD_INPUT, "%s: part %u is damaged; run it again", path, part);
    g_autoptr(Replication) replication =
        replication_unpack(&point->variant.model, traces, number, bytes);
    if (!replication)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: mismatched part: part %u %scomes from another build of herdsim; run it "
                    "again",
                    path, part, traces ? "played a trace that differs from the one here, or " : "");
    return result_writer_add(merger->writer, point, replication, error);
}

static void add_points(Merger *merger, const Scenario *scenario, GError **error)
{
    for (size_t i = 0; i < scenario->point_count; i++) {
        g_autoptr(SweepPoint) point = point_read(scenario, i, error);
        uint64_t traces = 0;
        if (!point || !trace_digest(point, merger->interrupt, &traces, error))
            return;
        for (uint64_t number = 1; number <= point->variant.model.replications; number++)
            if (!add_replication(merger, point, traces, number, error))
                return;
    }
}

static bool gather(Results *results, const char *const *paths, GError **error)
{
    for (const char *const *path = paths; *path; path++) {
        g_autoptr(Results) source = results_open(*path, ACCESS_READ, error);
        if (!source)
            return false;
        results_gather_replications(results, source);
        if (!results_check(source, error) || !results_check(results, error))
            return false;
    }
    return true;
}

int64_t merge_parts(const char *const *paths, const char *target, const atomic_bool *interrupt,
                    GError **error)
{
    g_autoptr(Reader) reader = reader_create();
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    PartSet parts = {.arena = reader->arena, .paths = found};
    for (const char *const *path = paths; *path; path++)
        if (!add_database(&parts, *path, error))
            return 0;
    const Scenario *scenario = parts.first_path && check_complete(&parts, error)
                                   ? read_scenario(reader, &parts.first, error)
                                   : NULL;
    if (!scenario || !cost_allows(scenario, true, error))
        return 0;

    g_autoptr(Results) results = results_open(target, ACCESS_WRITE, error);
    const int64_t run =
        results && gather(results, paths, error) ? experiment_begin(scenario, results, error) : 0;
    if (run == 0)
        return 0;
    GError *failure = NULL;
    Merger merger = {&parts, results, result_writer_create(scenario, NULL, results, run), interrupt,
                     0};
    add_points(&merger, scenario, &failure);
    result_writer_close(merger.writer);
    return experiment_end(results, run, "complete", failure, error);
}
