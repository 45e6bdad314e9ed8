#include "support/readers.h"

#include "base/words.h"
#include "cli/builtin.h"
#include "experiment/cost.h"
#include "support/file_readers.h"

#include <math.h>
#include <string.h>

#define FILE_NAME "fuzz.yaml"

void fuzz_add_seeds(GPtrArray *seeds, const char *const *texts)
{
    for (; *texts; texts++)
        g_ptr_array_add(seeds, g_strdup(*texts));
}

void fuzz_check_problems(const Reader *reader)
{
    g_assert_cmpuint(reader->problems->len, >, 0);
    for (guint i = 0; i < reader->problems->len; i++) {
        const char *problem = reader->problems->pdata[i];
        g_autofree char *printable = words_printable(problem);
        g_assert_cmpstr(problem, ==, printable);
        /* The file may be a trace that the scenario names. */
        if (problem[0] == ':' || !strstr(problem, ": "))
            g_error("no place is given in: %s", problem);
    }
}

static const Scenario *scenario_from(Reader *reader, const char *text)
{
    const Scenario *scenario =
        scenario_read(reader, FILE_NAME, text, strlen(text), (ScenarioOptions){0});
    if (!scenario)
        g_error("%s\nin:\n%s", (const char *)reader->problems->pdata[0], text);
    return scenario;
}

/* What is stored of an accepted scenario reads back as the same one. */
static void read_scenario(const char *bytes, size_t length)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario =
        scenario_read(reader, FILE_NAME, bytes, length, (ScenarioOptions){0});
    if (!scenario) {
        fuzz_check_problems(reader);
        return;
    }
    g_assert_cmpuint(reader->problems->len, ==, 0);
    const Scenario *stored = scenario_from(reader, scenario->source);
    g_assert_cmpstr(stored->source, ==, scenario->source);
    g_assert_cmpfloat(cost_from_first_points(stored).requests, ==,
                      cost_from_first_points(scenario).requests);
    g_assert_cmpfloat(cost_from_first_points(scenario).memory, >=, 0);
}

static void add_scenarios(GPtrArray *seeds)
{
    for (const EmbeddedFile *file = SCENARIO_FILES; file->name; file++)
        g_ptr_array_add(seeds, g_strdup(file->text));
}

/* An accepted quantity is finite, and reads back from how it is printed, to three digits. */
static void read_unit(const char *bytes, size_t length)
{
    (void)length;
    for (Unit unit = UNIT_NUMBER; unit < UNIT_YES_NO; unit++) {
        double value = NAN;
        if (unit_parse(unit, bytes, &value))
            continue;
        g_assert_true(isfinite(value));
        const UnitText printed = unit_format(unit, value);
        if (value < 1e-9 || value > 1e15 || (value < 100 && unit == UNIT_BYTES))
            continue;
        double again = NAN;
        if (unit_parse(unit, printed.text, &again) || fabs(again - value) > 0.01 * value)
            g_error("'%s' is %g, but prints as '%s'", bytes, value, printed.text);
    }
}

static void add_units(GPtrArray *seeds)
{
    fuzz_add_seeds(seeds, (const char *const[]){"250us", "500 \u00b5s", "2 seconds", "1.5e3ms",
                                                "50k/s", "345.6M/day", "5000 rps", "2,000 per 10s",
                                                "1_000_000", "40%", "3x", "64MiB", NULL});
}

/* An accepted gate reads back from its own text. */
static void read_gate(const char *bytes, size_t length)
{
    (void)length;
    static Reader *writer;
    static const Model *model;
    if (!writer) {
        writer = reader_create();
        model = &scenario_from(writer, "duration: 9s\nworkloads: {w: {to: c, rate: 1/s}}\n"
                                       "tiers: {c: {kind: cache, next: db}, db: {kind: store, "
                                       "nodes: 2}}\nphases: {p: [1s, 2s]}")
                     ->variants[0]
                     .model;
    }
    g_autoptr(Reader) reader = reader_create();
    const Location at = {FILE_NAME, 1, 1};
    Gate gate;
    Gate again;
    if (!gate_read(reader, value_text(reader->arena, at, bytes), model, &gate)) {
        fuzz_check_problems(reader);
    } else if (!gate.entry) {
        catalog_report_unknown(reader, at, model, gate.metric);
        fuzz_check_problems(reader);
    } else {
        g_assert_true(gate_read(reader, value_text(reader->arena, at, gate.text), model, &again));
        g_assert_true(again.entry == gate.entry && again.relation == gate.relation);
        g_assert_cmpfloat(again.limit, ==, gate.limit);
    }
}

static void add_gates(GPtrArray *seeds)
{
    fuzz_add_seeds(seeds,
                   (const char *const[]){"db.peak_rate < 3000/s", "w.success@p >= 99.9%",
                                         "db/max.utilization <= 0.7", "db/1.requests > 1k",
                                         "w.latency_p99 \u2264 50ms", "w.failed == 0", NULL});
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"scenario", read_scenario, add_scenarios},
    {"unit", read_unit, add_units},
    {"gate", read_gate, add_gates},
    {"trace", fuzz_trace, add_traces},
    {"access-log", fuzz_access_log, add_access_logs},
    {"alb", fuzz_alb, add_alb_logs},
    {"cloudfront", fuzz_cloudfront, add_cloudfront_logs},
    {"jsonl", fuzz_json_lines, add_json_lines},
    {"redis-monitor", fuzz_redis_monitor, add_redis_monitors},
    {"rate-curve", fuzz_rate_curve, add_rate_curves},
    {"gzip", fuzz_gzip, add_gzip_texts},
    {0},
};
