#include "support/recording.h"

#include <gsl/gsl_randist.h>

Test(fills, twitter_hits_while_fresh_and_misses_after_expiry)
{
    g_autoptr(GString) file = g_string_new(NULL);
    for (int i = 0; i < 10; i++)
        g_string_append_printf(file, "%d,u:%d,4,0,1,get,0\n%d,u:%d,4,900,1,set,60\n", i, i, i, i);
    for (int i = 0; i < 10; i++)
        g_string_append_printf(file, "%d,u:%d,4,900,1,get,0\n", 20 + i, i);
    for (int i = 0; i < 10; i++)
        g_string_append_printf(file, "%d,u:%d,4,0,1,get,0\n", 100 + i, i);
    g_autofree char *scenario = RECORDING(file->str, "format: twitter");
    for (int is_through = 0; is_through < 2; is_through++) {
        g_autoptr(Trial) trial =
            TRIAL(scenario, "phases={fresh: [20s, 30s], expired: [100s, 110s]}",
                  is_through ? "cache.write_policy=through" : "cache.write_policy=invalidate");
        expect_exactly(trial, NULL, "cache.hit_ratio@fresh", 1);
        expect_exactly(trial, NULL, "cache.hit_ratio@expired", 0);
        expect_exactly(trial, NULL, "db.requests", 20);
    }
}

Test(fills, a_miss_takes_the_size_of_its_fill_and_a_set_after_a_hit_is_a_write)
{
    expect_rows("0;1;4;0;c;get;0\n0;1;4;90;c;set;60\n0;1;4;90;c;get;0\n0;1;4;50;c;set;60\n",
                "format: twitter", "0 1 r 94|0 1 r 94|0 1 w 54|");
}

Test(fills, a_miss_that_no_client_fills_stores_nothing)
{
    g_autofree char *scenario = RECORDING("0,a,1,0,c,get,0\n1,a,1,0,c,get,0\n", "format: twitter");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "cache.hit_ratio", 0);
}

Test(fills, a_set_after_a_read_of_an_unexpired_key_is_for_the_user_to_decide)
{
    static const char file[] = "1.0 [0 a:1] \"get\" \"7\"\n1.0 [0 a:1] \"set\" \"7\" \"v\"\n"
                               "1.0 [0 a:1] \"get\" \"7\"\n1.0 [0 a:1] \"set\" \"7\" \"v\"\n";
    expect_rows(file, "", "0 7 r 2|0 7 r 2|0 7 w 2|");
    expect_described(file, "", "set 'fills: after-read'");
    expect_rows(file, "fills: after-read", "0 7 r 2|0 7 r 2|");
    expect_rows(file, "fills: none", "0 7 r 2|0 7 w 2|0 7 r 2|0 7 w 2|");
    expect_rows("time,key,op,size\n0,7,get,\n0,7,set,9\n", "fills: after-read", "0 7 r 9|");
}

/* A cache-aside client of a Redis that is simulated here, with several ways to give the TTL. Its
 * log must then replay with exactly the misses that it had. */
Test(fills, a_monitor_log_replays_with_the_misses_that_the_server_had)
{
    enum { KEYS = 3000, REQUESTS = 40000 };
    static const char *const ways[] = {
        "\"SET\" \"k%d\" \"v\" \"EX\" \"%d\"", "\"setex\" \"k%d\" \"%d\" \"v\"",
        "\"set\" \"k%d\" \"v\" \"NX\" \"px\" \"%d000\"", "\"expire\" \"k%d\" \"%d\""};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    g_autofree double *expires = g_new0(double, KEYS);
    g_autoptr(GString) file = g_string_new("OK\n");
    double misses = 0;
    double deletes = 0;
    for (int i = 0; i < REQUESTS; i++) {
        /* No request comes exactly at an expiry. */
        const double time = 1714564800 + i * 0.007001;
        const int key = (int)(KEYS * gsl_ran_beta(random, 0.3, 2));
        const bool is_delete = gsl_rng_uniform(random) < 0.1;
        g_string_append_printf(file, "%.6f [0 a:1] \"%s\" \"k%d\"\n", time,
                               is_delete ? "del" : "get", key);
        deletes += is_delete;
        if (is_delete)
            expires[key] = 0;
        if (is_delete || time < expires[key])
            continue;
        const int ttl = 1 + i % 30;
        misses++;
        expires[key] = time + ttl;
        if (key % 4 == 3)
            g_string_append_printf(file, "%.6f [0 a:2] \"hset\" \"k%d\" \"f\" \"v\"\n", time, key);
        g_string_append_printf(file, "%.6f [0 a:2] ", time);
        g_string_append_printf(file, ways[key % 4], key, ttl);
        g_string_append_c(file, '\n');
    }
    gsl_rng_free(random);
    g_autofree char *scenario = RECORDING(file->str, "reorder: 1000");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "w.requests", REQUESTS);
    expect_exactly(trial, NULL, "cache.fetches", misses);
    expect_exactly(trial, NULL, "db.requests", misses + deletes);
}

static void expect_fetches(const char *file, const char *settings, double fetches)
{
    g_autofree char *scenario = RECORDING(file, settings);
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "cache.fetches", fetches);
}

Test(fills, a_key_that_the_log_has_not_set_takes_no_ttl_from_other_keys)
{
    g_autoptr(GString) twitter = g_string_new(NULL);
    g_autoptr(GString) redis = g_string_new(NULL);
    for (int i = 0; i < 200; i += 2) {
        g_string_append_printf(twitter, "%d,hot,3,100,1,get,0\n%d,rl%d,4,1,1,set,1\n", i, i, i);
        g_string_append_printf(redis,
                               "%d.0 [0 a:1] \"GET\" \"hot\"\n%d.5 [0 a:1] \"INCR\" \"rl%d\"\n"
                               "%d.6 [0 a:1] \"EXPIRE\" \"rl%d\" \"1\"\n",
                               i, i, i, i, i);
    }
    expect_fetches(twitter->str, "format: twitter", 1);
    expect_fetches(redis->str, "", 1);
}

/* The server misses at 20, 40, 60 and 80. The simulated cache starts empty, so it has the first of
 * those misses at 0. */
Test(fills, a_key_that_was_cached_before_the_log_expires_once_a_fill_shows_its_ttl)
{
    g_autoptr(GString) file = g_string_new(NULL);
    for (int i = 0; i < 100; i += 4) {
        if (i > 0 && i % 20 == 0)
            g_string_append_printf(file, "%d,a,1,0,c,get,0\n%d,a,1,9,c,set,19\n", i, i);
        else
            g_string_append_printf(file, "%d,a,1,9,c,get,0\n", i);
    }
    expect_fetches(file->str, "format: twitter", 4);
}

/* Reads every 6 s keep a key with a TTL of 10 s alive, and a pause of 14 s does not. */
Test(fills, a_read_may_slide_the_expiry)
{
    static const char *const ways[] = {
        "@ [0 a:1] \"GETEX\" \"a\" \"EX\" \"10\"\n",
        "@ [0 a:1] \"GET\" \"a\"\n@1 [0 a:1] \"EXPIRE\" \"a\" \"10\"\n",
        "@ [0 a:1] \"EXPIRE\" \"a\" \"10\"\n@1 [0 a:1] \"GET\" \"a\"\n"};
    for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
        g_autoptr(GString) file = g_string_new(
            "0.0 [0 a:1] \"GET\" \"a\"\n0.01 [0 a:1] \"SET\" \"a\" \"v\" \"EX\" \"10\"\n");
        for (int i = 6; i <= 60; i += 6) {
            g_autofree char *time = g_strdup_printf("%d.00", i);
            g_string_append(file, ways[way]);
            g_string_replace(file, "@", time, 0);
        }
        expect_fetches(file->str, "", 1);
        g_autofree char *scenario = RECORDING(file->str, "");
        g_autoptr(Trial) shorter = TRIAL(scenario, "cache.ttl=7s");
        expect_exactly(shorter, NULL, "cache.fetches", 6);
        g_string_append(file, "74.0 [0 a:1] \"GET\" \"a\"\n");
        expect_fetches(file->str, "", 2);
    }
    expect_described("0.0 [0 a:1] \"GET\" \"a\"\n9.0 [0 a:1] \"EXPIRE\" \"a\" \"1\"\n", "",
                     "1 EXPIRE command not played until");
}

Test(fills, a_fill_may_take_several_commands)
{
    expect_rows("0.00 [0 a:1] \"HGETALL\" \"7\"\n0.01 [0 a:1] \"HSET\" \"7\" \"f\" \"v\"\n"
                "0.02 [0 a:1] \"HSET\" \"7\" \"g\" \"v\"\n0.03 [0 a:1] \"EXPIRE\" \"7\" \"99\"\n"
                "1.00 [0 a:1] \"HGETALL\" \"7\"\n2.00 [0 a:1] \"HSET\" \"7\" \"f\" \"w\"\n",
                "", "0 7 r 6|1000000000 7 r 6|2000000000 7 w 3|");
}

Test(fills, some_writes_keep_the_ttl)
{
    static const char *const writes[] = {"\"SET\" \"7\" \"v\" \"KEEPTTL\"",
                                         "\"HSET\" \"7\" \"f\" \"v\""};
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        g_autofree char *file = g_strdup_printf(
            "0.0 [0 a:1] \"SETEX\" \"7\" \"10\" \"v\"\n1.0 [0 a:1] %s\n2.0 [0 a:1] \"GET\" \"7\"\n"
            "20.0 [0 a:1] \"GET\" \"7\"\n",
            writes[i]);
        expect_fetches(file, "", 2);
    }
}

/* A read each second, and a TTL of 9.5 s. */
Test(fills, recorded_ttls_give_a_meaning_to_the_settings_of_expiry)
{
    g_autoptr(GString) file = g_string_new("time,key,ttl\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(file, "%d,a,9.5\n", i);
    g_autofree char *scenario = RECORDING(file->str, "");
    g_autoptr(Trial) stale = TRIAL(scenario, "cache.stale_while_revalidate=5s");
    expect_exactly(stale, NULL, "cache.hit_ratio", 0.99);
    g_autoptr(Trial) coarse = TRIAL(scenario, "cache.ttl_step=25s");
    expect_exactly(coarse, NULL, "cache.fetches", 4);
    EXPECT_REFUSED("without 'ttl'", scenario, "cache.ttl_jitter=10%");
}
