#include "support/recording.h"

#include "support/scratch.h"
#include "trace/stream.h"

#include <inttypes.h>

char *recording_scenario_at(const char *path, const char *settings)
{
    return g_strdup_printf("replications: 2\nworkloads: {w: {to: cache, trace: {file: '%s', %s}}}\n"
                           "tiers: {cache: {kind: cache, next: db}, db: {kind: store}}",
                           path, settings);
}

char *recording_scenario(const char *bytes, size_t length, const char *settings)
{
    g_autofree char *path = scratch_path("trace");
    cr_assert(g_file_set_contents(path, bytes, (gssize)length, NULL));
    return recording_scenario_at(path, settings);
}

char *recording_rows(const char *text)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario = READ(reader, text);
    cr_assert_not_null(scenario, "%s", scenario ? "" : (char *)reader->problems->pdata[0]);
    const TraceSpec *spec = &scenario->variants[0].model.workloads[0].trace;
    g_autoptr(TraceStream) stream = trace_stream_open(spec);
    GString *out = g_string_new(NULL);
    for (TraceBlock block; (block = trace_stream_read(stream)).count > 0;) {
        for (const TraceRow *row = block.rows; row < block.rows + block.count; row++) {
            g_string_append_printf(out, "%" PRId64 " ", trace_offset(spec, row->time));
            g_string_append_printf(out, row->key >> 62 ? "text" : "%" PRIu64, row->key);
            g_string_append_printf(out, " %c %u|", "rwd"[row->operation], row -> size);
        }
    }
    return g_string_free(out, FALSE);
}

void expect_rows(const char *file, const char *settings, const char *expected)
{
    g_autofree char *scenario = recording_scenario(file, strlen(file), settings);
    g_autofree char *rows = recording_rows(scenario);
    cr_expect_str_eq(rows, expected, "got %s from:\n%s", rows, file);
}

void expect_trace_problem(const char *file, const char *settings, const char *expected)
{
    g_autofree char *scenario = recording_scenario(file, strlen(file), settings);
    EXPECT_REFUSED(expected, scenario);
}

void expect_described(const char *file, const char *settings, const char *expected)
{
    g_autofree char *scenario = RECORDING(file, settings);
    g_autoptr(Trial) trial = TRIAL(scenario);
    cr_expect(trial_has_note(trial, NULL, expected), "no note has '%s' for:\n%s", expected, file);
}
