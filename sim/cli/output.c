#include "cli/output.h"

#include "cli/stored.h"
#include "report/digest.h"
#include "report/run_json.h"
#include "report/study/study.h"
#include "report/table.h"

static Status conclude(Results *results, bool is_as_expected)
{
    g_autoptr(GError) error = NULL;
    if (!results_check(results, &error) || !results_check_stored(results, &error))
        return command_fail(error);
    return is_as_expected ? STATUS_OK : STATUS_UNEXPECTED;
}

static void print_comparison(const Comparison *comparison, Format format, json_t *extra)
{
    if (format == FORMAT_JSON) {
        json_t *json = json_from_comparison(comparison);
        json_object_update(json, extra);
        json_print(json, stdout);
    } else if (format == FORMAT_CSV) {
        table_print_csv(comparison, stdout);
    } else {
        digest_print(comparison, format, stdout);
    }
}

static Status print_side_by_side(Results *results, const int64_t *ids, size_t count, Format format,
                                 json_t *extra)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Arena) arena = arena_create();
    const RunRecord **runs = ARENA_NEW(arena, const RunRecord *, count);
    bool is_as_expected = true;
    for (size_t i = 0; i < count; i++) {
        runs[i] = stored_read(results, arena, ids[i], &error);
        if (!runs[i])
            return command_fail(error);
        is_as_expected &= run_is_as_expected(runs[i]);
    }
    const Comparison comparison = comparison_across(results, arena, runs, count);
    if (results_check(results, NULL))
        print_comparison(&comparison, format, extra);
    return conclude(results, is_as_expected);
}

Status output_runs(Results *results, const int64_t *ids, size_t count, Format format)
{
    return print_side_by_side(results, ids, count, format, NULL);
}

Status output_run_with(Results *results, int64_t id, Format format, json_t *extra)
{
    g_autoptr(Arena) arena = arena_create();
    const Study *study = study_find(results, arena, id);
    if (!study)
        return print_side_by_side(results, &id, 1, format, extra);
    if (format == FORMAT_JSON)
        study_print_json(study, extra, stdout);
    else
        study_print(study, format, stdout);
    return conclude(results, study_is_as_expected(study));
}

Status output_run(Results *results, int64_t id, Format format)
{
    return output_run_with(results, id, format, NULL);
}
