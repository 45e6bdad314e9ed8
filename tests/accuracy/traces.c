#include "support/accuracy.h"
#include "support/recording.h"

static const char PEER[] = "libCacheSim aa0fc40";
enum { REAL_REQUESTS = 113872 };

/* The CloudPhysics trace comes with libCacheSim, in its data folder. */
static char *real_scenario(const char *name, const char *settings)
{
    const char *folder = g_getenv("HERDSIM_TRACES");
    if (!folder)
        cr_skip_test("HERDSIM_TRACES does not name the folder of the CloudPhysics trace");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return recording_scenario_at(path, settings);
}

Test(traces, misses_of_each_policy)
{
    /* The last two have published variants, which differ by up to 0.02 in miss ratio. */
    static const struct {
        const char *name;
        double misses, allowance;
    } policies[] = {{"lru", 91527, 0},   {"fifo", 91581, 0},      {"clock", 91458, 0},
                    {"sieve", 89798, 0}, {"s3fifo", 85382, 0.02}, {"wtinylfu", 88131, 0.02}};
    g_autofree char *csv = real_scenario("cloudPhysicsIO.csv", "columns: {time: time, key: lbn}");
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++) {
        g_autofree char *policy = g_strconcat("cache.eviction=", policies[i].name, NULL);
        g_autofree char *what =
            g_strdup_printf("CloudPhysics trace, %s of 5,000 entries", policies[i].name);
        g_autoptr(Trial) trial = TRIAL(csv, "cache.capacity=5000", "window=1h", policy);
        expect_exactly(trial, NULL, "w.requests", REAL_REQUESTS);
        EXPECT_CLAIM(trial, what, PEER, .metric = "cache.fetches", .expected = policies[i].misses,
                     .allowance = policies[i].allowance * REAL_REQUESTS);
    }
}

Test(traces, misses_by_bytes)
{
    g_autofree char *binary = real_scenario("cloudPhysicsIO.oracleGeneral.bin", "");
    g_autoptr(Trial) trial = TRIAL(binary, "cache.capacity=128MiB", "window=1h");
    EXPECT_CLAIM(trial, "CloudPhysics trace, lru of 128 MiB", PEER, .metric = "cache.fetches",
                 .expected = 93374);
}

/* Every key is new, and every other one is read once more, 40 keys later. LRU hits on a third of
 * the requests, and a window of 1% on almost none. */
static char *recency_scenario(int keys)
{
    g_autoptr(GString) file = g_string_new(NULL);
    for (int key = 0; key < keys; key++) {
        g_string_append_printf(file, "%d\n", key);
        if (key >= 40 && key % 2 == 0)
            g_string_append_printf(file, "%d\n", key - 40);
    }
    return recording_scenario(file->str, file->len, "format: keys");
}

Test(traces, wtinylfu_adapts_its_window_as_caffeine_does)
{
    /* The short trace is three samples long, which is too few for either to adapt. */
    static const struct {
        int keys, entries;
        double misses;
    } runs[] = {
        {12000, 512, 17457}, {120000, 512, 131096}, {120000, 600, 125638}, {120000, 2000, 132029}};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *scenario = recency_scenario(runs[i].keys);
        g_autofree char *capacity = g_strdup_printf("cache.capacity=%d", runs[i].entries);
        g_autofree char *what = g_strdup_printf("%d keys that recur soon, wtinylfu of %d entries",
                                                runs[i].keys, runs[i].entries);
        g_autoptr(Trial) trial =
            TRIAL(scenario, "w.rate=10000/s", "cache.eviction=wtinylfu", capacity);
        /* One step the wrong way takes another to undo, and so costs the hits of two samples. */
        EXPECT_CLAIM(trial, what, "Caffeine 3.1.8", .metric = "cache.fetches",
                     .expected = runs[i].misses, .allowance = 2 * 10.0 * runs[i].entries / 3);
    }
}

Test(traces, a_list_of_keys_arrives_as_a_poisson_process)
{
    g_autoptr(GString) file = g_string_new(NULL);
    for (int i = 0; i < 40000; i++)
        g_string_append(file, "k\n");
    g_autofree char *scenario = recording_scenario(file->str, file->len, "format: keys");
    g_autoptr(Trial) trial = TRIAL(scenario, "w.to=db", "w.rate=600/s", "db.workers=1",
                                   "db.service_time=1ms", "replications=12");
    expect_exactly(trial, NULL, "w.requests", 40000);
    EXPECT_CLAIM(trial, "M/D/1 at 60% load, from a list of keys", "Pollaczek-Khinchine",
                 .metric = "w.latency_mean", .expected = 0.001 * (1 + 0.6 / (2 * (1 - 0.6))));
}
