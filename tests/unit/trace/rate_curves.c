#include "support/accuracy.h"
#include "support/scratch.h"

static char *curve_scenario(const char *file, const char *settings)
{
    g_autofree char *path = scratch_write("curve", file);
    return g_strdup_printf("replications: 2\ntiers: {db: {kind: store}}\nworkloads: {w: {to: db, "
                           "arrivals: constant, rate: {file: '%s', %s}}}",
                           path, settings);
}

/* To within the one request that the end can cut off. */
static void expect_requests(const char *file, const char *settings, double requests, double seconds)
{
    g_autofree char *scenario = curve_scenario(file, settings);
    g_autoptr(Trial) trial = TRIAL(scenario);
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests"), requests, 1, "%s", file);
    cr_expect_eq(time_seconds(trial->scenario->variants[0].model.timeline.duration), seconds, "%s",
                 file);
}

static const char GRAFANA[] =
    "\"Time\",\"requests per second\"\n2024-03-03 09:00:00,100\n2024-03-03 09:01:00,120\n"
    "2024-03-03 09:02:00,400\n2024-03-03 09:03:00,900\n2024-03-03 09:04:00,300\n"
    "2024-03-03 09:05:00,100\n";

static const char PROMETHEUS[] =
    "{\"status\": \"success\", \"data\": {\"resultType\": \"matrix\", \"result\": [\n"
    "{\"metric\": {\"method\": \"GET\", \"route\": \"/a\"}, \"values\": [[1714564800, \"10\"], "
    "[1714564815, \"NaN\"], [1714564830, \"0\"], [1714564860, \"2.5\"], [1714564875, \"1\"]]},\n"
    "{\"metric\": {\"method\": \"GET\", \"route\": \"/b\"}, \"values\": [[1, \"1\"], [2, "
    "\"1\"]]}]}}";

Test(rate_curves, each_value_holds_until_the_next)
{
    g_autofree char *scenario = curve_scenario(GRAFANA, "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "w.arrivals=poisson", "replications=8", "phases={top: [180s, 240s]}");
    EXPECT_CLAIM(trial, "a rate curve", "its sum", .metric = "w.requests", .expected = 115200);
    EXPECT_CLAIM(trial, "a rate curve's peak", "its value", .metric = "w.rate@top",
                 .expected = 900);
    cr_expect(trial_has_note(trial, NULL, "each the requests of 1s"));
    const WorkloadSpec *spec = trial->scenario->variants[0].model.workloads;
    cr_expect_float_eq(workload_spec_rate(spec, 120 * TIME_SECOND), 110, 1e-9);
}

Test(rate_curves, an_export_gives_the_same_curve_however_it_was_saved)
{
    static const char *const files[] = {
        "Time,rps\n2024-03-03 09:00:00,1500\n2024-03-03 09:00:02,2.5\n",
        "\xef\xbb\xbfsep=;\r\n\"TIME\";\"rps\"\r\n1709456400000;1500\r\n1709456402000;2,5\r\n",
        "Time\trps\n2024-03-03T10:00:02+01:00\t2.50 req/s\n2024-03-03T09:00:00Z\t1.50K req/s\n",
        ("Id,m1\nStatusCode,Complete\nMessages,\nLabel,rps\n2024/03/03 09:00:00,\"1,500\"\n"
         "2024/03/03 09:00:02,2.5\n"),
        "# no header\n0,1500\n\n2,2.5\n",
        "rps,timestamp,\n1.5E+03,0,\n2.5,2,\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_requests(files[i], "", 3005, 4);
}

Test(rate_curves, settings_pick_the_series_the_start_and_the_unit)
{
    expect_requests(PROMETHEUS, "series: /a", 300 + 37.5 + 15, 90);
    expect_requests(PROMETHEUS, "series: /a, from: 1714564865", 25 + 15, 25);
    expect_requests("time,a,B\n0,1,5\n10,1,7\n", "series: b", 120, 20);
    expect_requests(GRAFANA, "per: 1m", 1920, 360);
    expect_requests(GRAFANA, "per: min, from: 4m30s", 250, 90);
    expect_requests(GRAFANA, "per: 1m, from: '2024-03-03 09:04'", 400, 120);
}

Test(rate_curves, nothing_comes_after_the_end)
{
    g_autofree char *scenario = curve_scenario(GRAFANA, "per: 1m");
    g_autoptr(Trial) trial = TRIAL(scenario, "duration=1h");
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests"), 1920, 1);
    cr_expect(trial_has_note(trial, NULL, "ends before 'duration'"));
}

Test(rate_curves, faults_name_their_cause)
{
    static const char *const cases[][3] = {
        {PROMETHEUS, "", "there are 2 series: 'method=GET,route=/a' and"},
        {PROMETHEUS, "series: GET", "'series: GET' picks 2"},
        {"{\"data\": {\"resultType\": \"vector\"}}", "", "not the reply to a Prometheus range"},
        {"{\"data\": {\"resultType\": \"matrix\", \"result\": [{\"metric\": {\"__name__\": "
         "\"hits_total\"}}]}}",
         "", "'hits_total' is a counter"},
        {"Label,RequestCount\n0,6000\n60,6000\n", "", "set 'per'"},
        {"time,n\n0,1\n60000,1\n", "", "set 'time_unit'"},
        {"time,n\n01/02/2024 10:00,1\n", "", "curve:2:1: '01/02/2024 10:00' is not a time"},
        {"time;n\n0;1,500\n1;2\n", "", "curve:2:3: '1,500' may have a decimal comma"},
        {"time,n\n0,1\n1,-2\n", "", "curve:3:3: '-2' is not a number of requests"},
        {"time,n\n0,1\n0,2\n", "", "two values have the same time"},
        {"time,n\n0,0\n1,\n", "", "has no requests"},
        {"time,n\n0,1\n", "", "needs two values"},
        {GRAFANA, "from: 1h", "is outside the curve"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *scenario = curve_scenario(cases[i][0], cases[i][1]);
        EXPECT_REFUSED(cases[i][2], scenario);
    }
    g_autofree char *scenario = curve_scenario(GRAFANA, "");
    EXPECT_REFUSED("with a rate curve", scenario, "w.diurnal.peak=2x");
    EXPECT_REFUSED("from or to a curve", scenario, "e={at: 1s, set: {w.rate: 5/s}}");
    EXPECT_REFUSED("from or to a curve", scenario, "w.rate=5/s", "duration=9s",
                   "e={at: 1s, set: {w.rate: {file: x}}}");
}

Test(rate_curves, a_name_gives_the_period_of_the_values)
{
    expect_requests("time,requests_per_minute\n0,600\n60,600\n", "", 1200, 120);
    expect_requests("time,RPM\n0,600\n1,600\n", "", 20, 2);
    expect_requests("time,requests per hour\n0,3600\n60,3600\n", "", 120, 120);
    expect_requests("time,hits per node per 5 min\n0,600\n60,600\n", "", 240, 120);
    expect_requests("time,rpm\n0,6\n60,6\n", "per: 1s", 720, 120);
    expect_requests("time,sum(rate(hits_total[1m]))\n0,1\n60,2\n", "", 180, 120);
    expect_requests("time,Total\n0,1 req/s\n60,2 req/s\n", "", 180, 120);
    expect_requests("time,account\n0,1\n60,2\n", "", 180, 120);
    expect_requests("time,count\n0,20\n1,10\n", "", 30, 2);
}

Test(rate_curves, values_that_may_not_be_rates_are_refused)
{
    static const char cloudwatch[] = "Id,m1\nFull label,AWS/CloudFront Requests Sum\nLabel,site\n"
                                     "2024/03/03 09:00:00,600\n2024/03/03 09:01:00,600\n";
    static const char *const cases[][3] = {
        {cloudwatch, "", "'AWS/CloudFront Requests Sum' could count the requests of each"},
        {"time,Count of records\n0,9\n60,6\n", "", "set 'per'"},
        {"time,requests\n0,9\n60,6\n", "", "set 'per'"},
        {"time,sum(increase(hits_total[1m]))\n0,6\n60,9\n", "", "set 'per'"},
        {"time,req/min\n0,9\n1,6\n", "", "set 'per'"},
        {"time,http_requests_total\n0,6\n1,12\n2,18\n", "per: 1s", "is a counter"},
        {"time,latency_count\n0,6\n1,12\n2,18\n", "", "rises as a counter does"},
        {"time;rps\n0;950\n1;1.250\n", "", "curve:3:1: the value in '1;1.250' may have"},
        {"time\trps\n0\t950\n1\t1.250 req/s\n", "", "or a thousands separator"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *scenario = curve_scenario(cases[i][0], cases[i][1]);
        EXPECT_REFUSED(cases[i][2], scenario);
    }
    expect_requests(cloudwatch, "per: 1m", 1200, 120);
    expect_requests("time;rps\n0;1.250\n100;0.750\n", "", 200, 200);
    expect_requests("time\trps\n0\t1.250\n100\t2.750\n", "", 400, 200);
}

Test(rate_curves, a_name_gives_the_unit_of_the_times)
{
    expect_requests("hour,rps\n0,1\n1,2\n", "", 10800, 7200);
    expect_requests("Hour of day,rps\n0,1\n1,2\n", "", 10800, 7200);
    expect_requests("minute,rps\n0,1\n1,2\n", "", 180, 120);
    expect_requests("time_min,rps\n0,1\n1,2\n", "", 180, 120);
    expect_requests("time_of_day,rps\n0,1\n60,2\n", "", 180, 120);
    expect_requests("minute,rps\n1714564800,1\n1714564860,2\n", "", 180, 120);
    expect_requests("minute,rps\n1714564800000,1\n1714564860000,2\n", "", 180, 120);
}
