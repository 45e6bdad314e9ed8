#include "support/process.h"
#include "support/scratch.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { SECONDS = 100 };

typedef struct Traffic {
    double rate;
    size_t keys;
    double zipf;
    double celebrity;
    double writes;
    int burst; /* every 20 s */
} Traffic;

/* Drawn with GSL, so that it shares nothing with the simulator. */
static void write_trace(Traffic traffic)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    g_autofree double *weights = g_new(double, traffic.keys);
    for (size_t i = 0; i < traffic.keys; i++)
        weights[i] = pow((double)i + 1, -traffic.zipf);
    gsl_ran_discrete_t *ranks = gsl_ran_discrete_preproc(traffic.keys, weights);
    g_autoptr(GString) file = g_string_new("time,key,op\n");
    for (int second = 0; second < SECONDS; second++) {
        const int count =
            (int)gsl_ran_poisson(random, traffic.rate) + (second % 20 == 7) * traffic.burst;
        for (int i = 0; i < count; i++) {
            const char *op = gsl_rng_uniform(random) < traffic.writes ? "set" : "get";
            if (gsl_rng_uniform(random) < traffic.celebrity)
                g_string_append_printf(file, "%d,star\x1b,%s\n", second, op);
            else
                g_string_append_printf(file, "%d,k%zu,%s\n", second,
                                       gsl_ran_discrete(random, ranks), op);
        }
    }
    g_free(scratch_write("t.csv", file->str));
    gsl_ran_discrete_free(ranks);
    gsl_rng_free(random);
}

static json_t *fit_of(Traffic traffic)
{
    write_trace(traffic);
    g_autoptr(Process) process = HERDSIM("fit", "t.csv", "--format", "json");
    expect_status(process, 0);
    return process_json(process);
}

static void expect_near(const json_t *object, const char *name, double expected, double tolerance)
{
    const double value = json_number_value(json_object_get(object, name));
    cr_expect(fabs(value - expected) <= tolerance, "%s is %g, not %g", name, value, expected);
}

Test(fit, finds_what_made_a_trace_though_most_keys_are_never_seen)
{
    g_autoptr(json_t) fit =
        fit_of((Traffic){.rate = 1000, .keys = 200000, .zipf = 0.8, .writes = 0.1});
    expect_near(fit, "rate", 1000, 3 * sqrt(1000.0 / SECONDS));
    expect_near(fit, "burstiness", 1, 3 * sqrt(2.0 / SECONDS));
    expect_near(fit, "write_share", 0.1, 3 * sqrt(0.09 / 1e5));
    /* One step of the exponent, and what that does to the count. */
    expect_near(fit, "zipf", 0.8, 0.0101);
    expect_near(fit, "key_count", 200000, 20000);
    cr_expect_eq(json_array_size(json_object_get(fit, "celebrities")), 0);
    const json_t *cache = json_array_get(json_object_get(fit, "hit_ratios"), 1);
    expect_near(cache, "fitted", json_number_value(json_object_get(cache, "trace")), 0.015);
}

Test(fit, tells_a_celebrity_from_skew)
{
    g_autoptr(json_t) fit =
        fit_of((Traffic){.rate = 500, .keys = 5000, .zipf = 0.6, .celebrity = 0.3});
    const json_t *celebrities = json_object_get(fit, "celebrities");
    cr_assert_eq(json_array_size(celebrities), 1);
    expect_near(json_array_get(celebrities, 0), "share", 0.3, 3 * sqrt(0.21 / 5e4));
    expect_near(fit, "zipf", 0.6, 0.0201);
}

Test(fit, prints_a_workload_that_runs_with_the_same_rate_and_peak)
{
    write_trace((Traffic){.rate = 100, .keys = 100, .celebrity = 0.5, .burst = 2000});
    g_autoptr(Process) process =
        SHELL(("\"$0\" fit t.csv > s.yaml && ! grep -q $'\\e' s.yaml && "
               "printf 'duration: 100s\\ntiers: {cache: {kind: store}}' >> s.yaml && "
               "\"$0\" run s.yaml --db r.db --format json"));
    expect_status(process, 0);
    g_autoptr(json_t) run = process_json(process);
    const json_t *metrics =
        json_object_get(json_array_get(json_object_get(run, "variants"), 0), "metrics");
    expect_near(json_object_get(metrics, "cache.rate"), "mean", 200, 4);
    expect_near(json_object_get(metrics, "cache.peak_rate"), "mean", 2100, 60);
}

Test(fit, says_when_order_matters)
{
    g_autoptr(Process) process =
        SHELL("seq 2000 | sed 'p;p;p' > keys; \"$0\" fit keys --format keys");
    expect_status(process, 0);
    expect_text(process->out, "play the trace itself");
    expect_text(process->out, "the rate is assumed");
}

Test(fit, a_bad_row_is_bad_input)
{
    g_free(scratch_write("t.csv", "a;b\n1;x\nlater;y\n"));
    g_autoptr(Process) process = HERDSIM("fit", "t.csv", "--columns", "time=a,key=b");
    expect_status(process, 2);
    expect_text(process->err, "t.csv:3:1: 'later' is not a time");
}

/* Poisson arrivals at 10/s, in bursts of 5 to 25 s that are 20 to 70 s apart. Between them there is
 * `background` of that rate. */
static void write_bursts(double background)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    g_autoptr(GString) file = g_string_new("time\n");
    double time = 0;
    for (int period = 0; period < 120; period++) {
        const bool is_active = period % 2 == 0;
        const double end =
            time + (is_active ? gsl_ran_flat(random, 5, 25) : gsl_ran_flat(random, 20, 70));
        while ((time += gsl_ran_exponential(random, 0.1)) < end)
            if (is_active || gsl_rng_uniform(random) < background)
                g_string_append_printf(file, "%.3f\n", time);
        time = end;
    }
    g_free(scratch_write("t.csv", file->str));
    gsl_rng_free(random);
}

Test(fit, on_off_bursts_are_fitted_so_that_they_queue_alike)
{
    write_bursts(0);
    g_autoptr(Process) process = SHELL(
        ("\"$0\" fit t.csv | tee s.yaml >&2 && printf 'duration: 1h\\nreplications: 20\\ntiers: "
         "{cache: {kind: service, workers: 6, service_time: 1s}}\\nvariants: {fitted: {}, trace: "
         "{fitted: {to: cache, trace: t.csv}}}' >> s.yaml && \"$0\" run s.yaml --db r.db --format "
         "json"));
    expect_status(process, 0);
    expect_text(process->err, "on_off");
    expect_text(process->err, "They match in arrivals.");
    g_autoptr(json_t) run = process_json(process);
    double latencies[2];
    for (size_t i = 0; i < 2; i++) {
        const json_t *metrics =
            json_object_get(json_array_get(json_object_get(run, "variants"), i), "metrics");
        latencies[i] = json_number_value(
            json_object_get(json_object_get(metrics, "fitted.latency_mean"), "mean"));
    }
    /* The backlog grows with a burst's length, whose mean over 60 bursts has an error of 5%. */
    cr_expect_float_eq(latencies[0] / latencies[1], 1, 3 * 0.05);
}

Test(fit, does_not_claim_a_match_for_bursts_that_it_cannot_fit)
{
    write_bursts(0.1);
    g_autoptr(Process) process = HERDSIM("fit", "t.csv");
    expect_status(process, 0);
    expect_text(process->out, "workers and queues, play the trace itself");
    cr_expect_null(strstr(process->out, "They match"));
}

Test(fit, takes_a_rate_curve_for_what_it_is)
{
    g_free(scratch_write("r.csv", "\"Time\",\"requests per second\"\n2024-03-03 09:00:00,100\n"
                                  "2024-03-03 09:01:00,120\n2024-03-03 09:02:00,400\n"));
    g_autoptr(Process) process = HERDSIM("fit", "r.csv", "--format", "json");
    expect_status(process, 0);
    g_autoptr(json_t) fit = process_json(process);
    expect_near(fit, "requests", 620 * 60, 0);
    g_autoptr(Process) pasted =
        SHELL(("\"$0\" fit r.csv --set per=1m > s.yaml && echo 'tiers: {cache: {kind: store}}' >> "
               "s.yaml && \"$0\" check s.yaml"));
    expect_status(pasted, 0);
    expect_text(pasted->out, "each the requests of 60s");

    g_free(scratch_write("t.csv", "time,lbn\n0,7\n0,8\n5,7\n"));
    g_autoptr(Process) trace = HERDSIM("fit", "t.csv");
    expect_status(trace, 2);
    expect_text(trace->err, "no column has a usual name for a key");
}

Test(fit, names_a_stray_time_as_run_does)
{
    g_free(scratch_write("t.csv", "time,key\n1714564800,a\n0,b\n1714564801,a\n"));
    g_autoptr(Process) process = HERDSIM("fit", "t.csv");
    expect_status(process, 2);
    expect_text(process->err, "t.csv: this trace takes 19,845d to play");
    expect_text(process->err, "stray time");
}

Test(trace, each_command_reads_standard_input_and_says_what_it_took)
{
    g_free(scratch_write("t.csv", "id,ts,url,agent\n1,0,/a,x\n2,1,/a,y\n"));
    g_free(scratch_write("s.yaml", "replications: 3\nworkloads: {w: {to: db, trace: '-'}}\n"
                                   "tiers: {db: {kind: store}}"));
    static const char *const commands[] = {"check s.yaml", "check s.yaml --set w.trace=-", "fit -",
                                           "run s.yaml --db r.db --format json"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *command = g_strconcat("gzip < t.csv | \"$0\" ", commands[i], NULL);
        g_autoptr(Process) process = SHELL(command);
        expect_status(process, 0);
        expect_text(process->out,
                    "time from 'ts' (in seconds), key from 'url'. Not used: 'id' and 'agent'.");
    }
    expect_query("r.db", "SELECT mean FROM summary WHERE metric = 'w.requests'", "2.0");
}

Test(trace, its_path_starts_from_the_scenario)
{
    g_autoptr(Process) process =
        SHELL(("mkdir in && printf 'time,key\\n0,a\\n1,b\\n' > in/t.csv && "
               "printf 'workloads: {w: {to: db, trace: t.csv}}\\ntiers: {db: {kind: store}}' "
               "> in/s.yaml && \"$0\" run in/s.yaml --db r.db"));
    expect_status(process, 0);
    expect_query("r.db", "SELECT mean FROM summary WHERE metric = 'w.requests'", "2.0");
}
