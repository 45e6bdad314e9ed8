#include "support/recording.h"

#include "model/simulate.h"

static const char FOUR[] = "time,key,op\n100,a,get\n100,a,get\n101,a,set\n103,a,get\n";

Test(replay, every_row_is_played_and_an_instant_fill_lands_before_the_next)
{
    g_autofree char *scenario = RECORDING(FOUR, "");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "w.requests", 4);
    expect_exactly(trial, NULL, "cache.fetches", 2);
    expect_exactly(trial, NULL, "cache.rate", 1);
    cr_expect(!trial_has_note(trial, NULL, "'duration'"));
}

Test(replay, speed_shortens_the_gaps)
{
    g_autofree char *scenario = RECORDING("time,key\n0,a\n9,a\n", "");
    g_autoptr(Trial) slow = TRIAL(scenario, "cache.ttl=5s");
    expect_exactly(slow, NULL, "cache.fetches", 2);
    g_autoptr(Trial) fast = TRIAL(scenario, "cache.ttl=5s", "w.trace.speed=10x");
    expect_exactly(fast, NULL, "cache.fetches", 1);
    expect_exactly(fast, NULL, "cache.rate", 2);
}

Test(replay, a_duration_that_differs_from_the_trace_is_noted)
{
    g_autofree char *scenario = RECORDING(FOUR, "");
    g_autoptr(Trial) shorter = TRIAL(scenario, "duration=3s");
    expect_exactly(shorter, NULL, "w.requests", 3);
    cr_expect(trial_has_note(shorter, NULL, "later rows were not played"));
    g_autoptr(Trial) longer = TRIAL(scenario, "duration=1m");
    cr_expect(trial_has_note(longer, NULL, "ends well before"));
}

Test(replay, keys_that_look_alike_stay_apart)
{
    g_autofree char *scenario = RECORDING("7\n007\n9223372036854775815\n18446744073709551615\n"
                                          "18446744073709551616\na,b\nA,B\n\"7\"\n7\na,b\r\n",
                                          "format: keys");
    g_autoptr(Trial) trial = TRIAL(scenario, "w.rate=3/s");
    expect_exactly(trial, NULL, "w.requests", 10);
    expect_exactly(trial, NULL, "cache.fetches", 8);
}

Test(replay, numeric_keys_are_key_numbers)
{
    g_autofree char *scenario = RECORDING("time,key\n0,5\n0,9\n0,9223372036854775807\n", "");
    g_autoptr(Trial) trial = TRIAL(scenario, "w.to=db", "db.nodes=4", "db.placement=modulo");
    expect_exactly(trial, NULL, "db/1.requests", 2);
    expect_exactly(trial, NULL, "db/3.requests", 1);
}

/* CRC-16 puts foo in slot 12182, and bar, as a tag too, in 5061. */
Test(replay, real_hash_functions_see_the_text)
{
    g_autofree char *scenario = RECORDING("time,key\n0,foo\n0,bar\n0,x{bar}\n0,{bar}y\n", "");
    g_autoptr(Trial) trial = TRIAL(scenario, "w.to=db", "db.nodes=3", "db.placement=redis");
    expect_exactly(trial, NULL, "db/0.requests", 3);
    expect_exactly(trial, NULL, "db/2.requests", 1);
}

Test(replay, a_filter_holds_the_keys_of_the_trace)
{
    g_autofree char *scenario = RECORDING("time,key\n0,foo\n0,bar\n0,77000000000\n", "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "cache={kind: filter, sized_for: 1000, false_positives: 1%, next: db}");
    expect_exactly(trial, NULL, "db.requests", 3);
}

Test(replay, a_join_moves_the_keys_of_the_trace)
{
    g_autofree char *scenario = RECORDING("time,key\n0,1\n0,2\n0,3\n9,4000000004\n", "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "db.nodes=4", "db.placement=modulo", "events={grow: {at: 1s, join: db}}");
    expect_exactly(trial, NULL, "db.remap_fraction", 0.25);
}

Test(replay, binary_records_of_size_zero_are_skipped_and_noted)
{
    const uint32_t records[][6] = {
        {5, 1, 0, 600}, {5, 2, 0, 0}, {6, 1, 1U << 31, 600}, {7, 1, 0, 600}};
    g_autofree char *scenario =
        recording_scenario((const char *)records, sizeof records, "format: oracle-general");
    g_autoptr(Trial) roomy = TRIAL(scenario, "cache.capacity=2KiB");
    expect_exactly(roomy, NULL, "w.requests", 3);
    expect_exactly(roomy, NULL, "cache.fetches", 2);
    cr_expect(trial_has_note(roomy, NULL, "1 record of size 0"));
    g_autoptr(Trial) tight = TRIAL(scenario, "cache.capacity=1KiB");
    expect_exactly(tight, NULL, "cache.fetches", 3);
}

/* 100 rows a second, with times rounded to the second. */
static GString *rounded_rows(int count)
{
    GString *file = g_string_new("time,key,op,note\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(file, "%d,k%d,%s,%020d\n", i / 100, (i % 89) * (i % 89) % 89,
                               i % 7 ? "r" : "w", 0);
    return file;
}

Test(replay, rounded_times_are_noted_and_can_be_spread)
{
    g_autoptr(GString) file = rounded_rows(1000);
    g_autofree char *scenario = RECORDING(file->str, "");
    g_autoptr(Trial) bunched = TRIAL(scenario, "w.to=db", "db.workers=1", "db.service_time=5ms");
    expect_exactly(bunched, NULL, "db.queue_max", 99);
    cr_expect(trial_has_note(bunched, NULL, "spread: 1s"));
    g_autoptr(Trial) spread = TRIAL(scenario, "w.to=db", "db.workers=1", "db.service_time=5ms",
                                    "w.trace.spread=1s", "w.arrivals=constant");
    expect_exactly(spread, NULL, "db.queue_max", 0);
    expect_exactly(spread, NULL, "w.requests", 1000);
    EXPECT_INVARIANTS(scenario, "w.trace.spread=1s", "db.service_time={exponential: 20ms}",
                      "cache.service_time=1ms", "cache.nodes=3", "w.timeout=30ms", "w.sources=4",
                      "events={grow: {at: 2s, join: cache}, late: {at: 3s, set: {w.timeout: 1s}}}");
}

Test(replay, a_large_file_is_surveyed_by_its_ends_and_checked_as_it_plays)
{
    enum { ROWS = 400000 };
    g_autoptr(GString) file = rounded_rows(ROWS);
    g_autofree char *scenario = RECORDING(file->str, "reorder: 1000");
    g_autoptr(Trial) trial = TRIAL(scenario, "replications=1", "window=1h");
    expect_exactly(trial, NULL, "w.requests", ROWS);
    expect_exactly(trial, NULL, "cache.rate", 100);

    strstr(file->str, "\n2000,")[1] = '?';
    g_free(RECORDING(file->str, ""));
    g_autoptr(Reader) reader = reader_create();
    const Scenario *read = READ(reader, scenario, "window=1h");
    cr_assert_not_null(read);
    g_autoptr(Replication) halted = simulate(&read->variants[0].model, 1, (Controls){0});
    cr_expect_eq(halted->halt, HALT_BAD_INPUT);
    cr_expect(strstr(halted->halt_reason, "trace:200002:1: '?000'"), "%s", halted->halt_reason);

    strstr(file->str, "\n?000,")[1] = '2';
    g_free(recording_scenario(file->str, file->len - 24, ""));
    EXPECT_REFUSED("trace:400001:1: this row has 2 fields", scenario);
}

Test(replay, a_stray_time_is_named_as_the_cause)
{
    g_autofree char *small = RECORDING("time,key\n0,a\n1714564862,b\n", "");
    EXPECT_REFUSED("look for a row with a stray time", small);

    g_autoptr(GString) text = g_string_new("time,key\n");
    for (int i = 0; i < 300000; i++)
        g_string_append_printf(text, "%d,a-key-that-makes-the-file-large\n",
                               i == 150000 ? 9999 : i / 10000);
    g_autofree char *large = RECORDING(text->str, "reorder: 1000");
    g_autoptr(Trial) trial = TRIAL(large);
    cr_expect(trial_has_note(trial, NULL, "later times than those at its end"));
}

Test(replay, what_a_trace_decides_cannot_be_set)
{
    g_autofree char *scenario = RECORDING(FOUR, "");
    EXPECT_REFUSED("'rate' has no meaning with a 'trace'", scenario, "w.rate=5/s");
    EXPECT_REFUSED("'zipf' has no meaning with 'trace'", scenario, "w.keys.zipf=1");
    EXPECT_REFUSED("'write_share' has no meaning with 'trace'", scenario, "w.write_share=1%");
    EXPECT_REFUSED("'arrivals' has no meaning", scenario, "w.arrivals=constant");
    EXPECT_REFUSED("with 'warmup'", scenario, "cache.start=warm");
    EXPECT_REFUSED("draws further keys", scenario, "cache.fanout=3");
    EXPECT_REFUSED("cannot change the 'rate'", scenario,
                   "events={e: {at: 1s, set: {w.rate: 1/s}}}");
    EXPECT_REFUSED("has no times; add 'rate", scenario, "w.trace.columns.key=key");
    EXPECT_REFUSED("there is no file 'nowhere.csv'", scenario, "w.trace.file=nowhere.csv");
}

Test(replay, bytes_can_miss_where_requests_hit)
{
    g_autoptr(GString) file = g_string_new("time,key,size\n");
    for (int i = 0; i < 9; i++)
        g_string_append_printf(file, "%d,logo,1000\n", i);
    g_string_append(file, "9,film,991000\n");
    g_autofree char *scenario = RECORDING(file->str, "");
    g_autoptr(Trial) trial = TRIAL(
        scenario, "variants={instant: {}, slow: {cache.service_time: 1ms, db.service_time: 2ms}}");
    expect_exactly(trial, "instant", "cache.hit_ratio", 0.8);
    expect_exactly(trial, "instant", "cache.byte_hit_ratio", 0.008);
    expect_exactly(trial, "slow", "cache.byte_hit_ratio", 0.008);
}

Test(replay, a_count_stands_for_requests_over_its_interval)
{
    g_autofree char *scenario = RECORDING(
        "op_time,key,op,op_count,size\n100,aa,GET,50,80\n101,bb,GET,30,80\n102,cc,GET,20,80\n"
        "102,dd,GET,0,80\n",
        "");
    g_autoptr(Trial) trial = TRIAL(scenario, "db.service_time=2ms",
                                   "variants={spaced: {}, at_once: {w.trace.spread: 0s}}");
    expect_exactly(trial, "spaced", "w.requests", 100);
    expect_exactly(trial, "spaced", "cache.hit_ratio", 0.97);
    expect_exactly(trial, "at_once", "w.requests", 100);
    expect_exactly(trial, "at_once", "cache.herd_max", 50);

    /* The two keys take turns, so a cache of one entry hits only once the rarer has run out. */
    g_autofree char *minutes = RECORDING("time,key,count\n0,a,400\n0,b,200\n60,a,600\n", "");
    g_autoptr(Trial) turns = TRIAL(minutes, "cache.capacity=1");
    expect_exactly(turns, NULL, "cache.peak_rate", 10);
    expect_exactly(turns, NULL, "cache.fetches", 401);
}

Test(replay, a_duration_is_the_service_time_of_the_first_tier_alone)
{
    g_autofree char *scenario = RECORDING("time,seconds\n0,5\n1,1\n2,1\n3,1\n", "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "w.to=db", "db.workers=1", "db.service_time=1ms", "drain=9s");
    expect_exactly(trial, NULL, "w.latency_mean", 5);
    expect_exactly(trial, NULL, "w.latency_max", 5);

    g_autofree char *mixed = RECORDING("time,key,took_ms\n0,a,250\n1,b,0\n2,c,-\n3,d,0.5s\n",
                                       "columns: {duration: took_ms}");
    g_autoptr(Trial) chain = TRIAL(mixed, "cache.service_time=50ms", "db.service_time=100ms");
    expect_exactly(chain, NULL, "w.latency_mean", (0.25 + 0 + 0.05 + 0.5) / 4 + 0.1);
    EXPECT_INVARIANTS(mixed, "w.to=db", "db.workers=1");
}

Test(replay, rows_without_keys_draw_them)
{
    g_autofree char *scenario = RECORDING("time,count\n0,500\n1,500\n", "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "w.keys.count=5", "variants={cold: {}, filled: {cache.start: filled}}");
    expect_exactly(trial, "cold", "w.requests", 1000);
    expect_exactly(trial, "cold", "cache.fetches", 5);
    expect_exactly(trial, "filled", "cache.fetches", 0);
}

Test(replay, a_ttl_holds_unless_the_cache_has_a_shorter_one)
{
    g_autofree char *scenario =
        RECORDING("time,key,ttl\n0,a,10\n0,b,0\n6,a,10\n6,b,0\n11,a,10\n11,b,0\n", "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "variants={own: {}, long: {cache.ttl: 1h}, short: {cache.ttl: 2s}, "
                        "left: {w.trace.columns.ttl: none}}");
    expect_exactly(trial, "own", "cache.fetches", 3);
    expect_exactly(trial, "long", "cache.fetches", 3);
    expect_exactly(trial, "short", "cache.fetches", 6);
    expect_exactly(trial, "left", "cache.fetches", 2);
}

Test(replay, each_source_has_its_own_limit)
{
    g_autofree char *scenario =
        RECORDING("time,key,tenant\n0,k,a\n0,k,a\n0,k,a\n0,k,b\n0,k,c\n", "");
    g_autoptr(Trial) trial =
        TRIAL(scenario,
              "cache={kind: limiter, algorithm: fixed-window, limit: 1/s, per: source, next: db}",
              "variants={recorded: {}, drawn: {w.sources: 1}}");
    expect_exactly(trial, "recorded", "db.requests", 3);
    expect_exactly(trial, "drawn", "db.requests", 1);
    EXPECT_REFUSED("'sources' has no meaning", scenario, "w.sources=2",
                   "w.trace.columns.source=tenant");
}
