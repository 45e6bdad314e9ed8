#include "support/trial.h"
#include "tiers/cache/cache_spec.h"

#include <string.h>

#define WORKLOAD "workloads:\n  w: {to: cache, rate: 100/s}\n"
#define TIERS "tiers:\n  cache: {kind: cache, ttl: 1s, next: db}\n  db: {kind: store}\n"
#define PLAIN "duration: 10s\n" WORKLOAD TIERS

static Time ttl_of(const Scenario *scenario, size_t variant)
{
    return cache_spec(&scenario->variants[variant].model.tiers[0])->ttl / TIME_SECOND;
}

Test(reading, errors_give_the_place_the_cause_and_a_remedy)
{
    EXPECT_REFUSED("test.yaml:5:24: unknown setting 'tll'; did you mean 'ttl'?",
                   "duration: 10s\n" WORKLOAD
                   "tiers:\n  cache: {kind: cache, tll: 1s, next: db}\n  db: {kind: store}");
    EXPECT_REFUSED("test.yaml:1:11: duration: '10' has no unit; write a time",
                   "duration: 10\n" WORKLOAD TIERS);
    EXPECT_REFUSED("test.yaml:3:11: unknown tier 'cahce'; did you mean 'cache'?",
                   "duration: 10s\nworkloads:\n  w: {to: cahce, rate: 1/s}\n" TIERS);
    EXPECT_REFUSED("test.yaml:6:29: these tiers form a cycle (db -> cache -> db)",
                   "duration: 10s\n" WORKLOAD
                   "tiers:\n  cache: {kind: cache, next: db}\n  db: {kind: service, next: cache}");
    EXPECT_REFUSED("test.yaml:7:9: unknown metric 'peek_rate'; did you mean 'peak_rate'?",
                   PLAIN "gates: [db.peek_rate < 1/s]");
    EXPECT_REFUSED(
        "--set cach.ttl=1s: unknown workload, tier or event 'cach'; did you mean 'cache'?", PLAIN,
        "cach.ttl=1s");
}

Test(reading, several_faults_are_reported_in_one_go_and_each_once)
{
    g_autoptr(Reader) reader = reader_create();
    cr_assert_null(READ(
        reader,
        "duration: 10\nworkloads: {w: {to: bd, rate: 5}}\ntiers: {db: {kind: store, wrokers: 1}}\n"
        "variants: {a: {}, b: {}}"));
    cr_expect_eq(reader->problems->len, 4);
}

Test(reading, yaml_pitfalls_are_named)
{
    EXPECT_REFUSED("test.yaml:3:1: this line is indented with a tab",
                   "duration: 10s\nworkloads:\n\tw: {}");
    EXPECT_REFUSED("'duration' is given twice, first on line 1", PLAIN "duration: 5s");
    EXPECT_REFUSED("splits '50,000/s' at the comma; write 50_000/s", PLAIN,
                   "w={to: cache, rate: 50,000/s}");
    EXPECT_REFUSED("put the text in quotes", PLAIN "description: A test: of colons");
    EXPECT_REFUSED("test.yaml:7:", PLAIN "description: caf\xe9 au lait");
    EXPECT_REFUSED("save the file as UTF-8", PLAIN "description: caf\xe9 au lait");
    EXPECT_REFUSED("a second document", PLAIN "---\n" PLAIN);
    EXPECT_REFUSED("'warmup' has no value", PLAIN "warmup:");
    EXPECT_REFUSED("put a space after the colon", PLAIN, "db={kind: store, nodes:4}");
}

Test(reading, depth_and_aliases_are_bounded)
{
    g_autofree char *brackets = g_strnfill(100000, '[');
    g_autofree char *deep = g_strconcat("a: ", brackets, NULL);
    EXPECT_REFUSED("over 64 levels", deep);

    g_autoptr(GString) bomb = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    EXPECT_REFUSED("aliases expand", bomb->str);

    g_autofree char *text = g_strnfill(1 << 20, 'x');
    g_autofree char *wide = g_strdup_printf("a: &a %s\nb: &b [*a, *a, *a]\nc: [*b, *b, *b]", text);
    EXPECT_REFUSED("test.yaml:3:4: aliases expand", wide);
}

Test(reading, other_spellings_give_the_same_model)
{
    const char *const spellings[] = {
        "\xef\xbb\xbf"
        "Duration: 10 Seconds\r\nWorkloads:\r\n  w: {To: cache, Rate: 100 rps}\r\n"
        "Tiers:\r\n  cache: {Kind: Cache, TTL: 1S, Next: db}\r\n  db: {Kind: STORE}\r\n",
        "{\"duration\": \"10s\", \"workloads\": {\"w\": {\"to\": \"cache\", \"rate\": \"100/s\"}}, "
        "\"tiers\": "
        "{\"cache\": {\"kind\": \"cache\", \"ttl\": \"1s\", \"next\": \"db\"}, \"db\": {\"kind\": "
        "\"store\"}}}",
        "duration: 10s\n" WORKLOAD
        "tiers:\n  cache: {<<: &base {kind: store, nodes: 1}, kind: cache, ttl: 1s, next: db}\n"
        "  db: *base\n---\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(Reader) reader = reader_create();
        const Scenario *scenario = READ(reader, spellings[i]);
        cr_assert_not_null(scenario, "spelling %zu", i);
        cr_expect_eq(ttl_of(scenario, 0), 1);
        cr_expect_eq(model_expected_requests(&scenario->variants[0].model), 1000);
    }
}

Test(reading, a_variant_beats_the_file_and_set_beats_both_also_in_the_stored_source)
{
    const char *text =
        PLAIN "variants: {a: {}, b: {cache.ttl: 2s}, c: {cache: {kind: cache, ttl: 3s, next: db}}}";
    g_autoptr(Reader) reader = reader_create();
    const Scenario *as_written = READ(reader, text);
    const Scenario *overridden = READ(reader, text, "cache.ttl=9s");
    const Scenario *stored = READ(reader, overridden->source);
    for (size_t i = 0; i < 3; i++) {
        cr_expect_eq(ttl_of(as_written, i), (Time)i + 1);
        cr_expect_eq(ttl_of(overridden, i), 9);
        cr_expect_eq(ttl_of(stored, i), 9);
    }
    cr_expect_str_eq(stored->source, overridden->source);
}

Test(reading, paths_reach_into_shorthands_and_only_null_removes)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario =
        READ(reader, PLAIN, "cache.placement=ring", "cache.placement.vnodes=3", "cache.ttl=null",
             "db.service_time=1ms", "db.service_time.exponential=2ms", "seed=9007199254740993");
    cr_assert_not_null(scenario);
    const Model *model = &scenario->variants[0].model;
    cr_expect_eq(ttl_of(scenario, 0), TIME_NEVER / TIME_SECOND);
    cr_expect_eq(model->tiers[1].station.service_time.kind, DELAY_EXPONENTIAL);
    cr_expect_eq(model->seed, UINT64_C(9007199254740993));
    cr_expect(strstr(scenario->source, "{scheme: ring, vnodes: 3}") != NULL);
    EXPECT_REFUSED("'ttl' has no value", PLAIN, "cache.ttl=");
    EXPECT_REFUSED("unknown setting 'tl'", PLAIN, "cache.tl=null");
    EXPECT_REFUSED("would replace all of 'cache'", PLAIN "variants: {a: {cache: {ttl: 5s}}}");
}

Test(reading, a_setting_that_would_do_nothing_is_refused)
{
    EXPECT_REFUSED("'xfetch' has no meaning without 'ttl'", PLAIN, "cache.ttl=null",
                   "cache.xfetch=1");
    EXPECT_REFUSED("'queue' has no meaning", PLAIN, "db.queue=5");
    EXPECT_REFUSED("'timeout' has no meaning", PLAIN, "db.timeout=5s");
    EXPECT_REFUSED("'rate' has no meaning in a closed loop", PLAIN, "w.clients=5");
    EXPECT_REFUSED("unknown setting 'vnodes'", PLAIN, "db.placement={scheme: modulo, vnodes: 4}");
    EXPECT_REFUSED("weights", PLAIN, "db.placement=modulo", "db.nodes={a: 1, b: 2}");
    EXPECT_REFUSED("no time passes", PLAIN, "w={to: cache, clients: 1}");
    EXPECT_REFUSED("no time passes in the loop of 'w'", PLAIN, "w={to: db, clients: 1, think: 1s}",
                   "e={at: 1s, set: {w.think: 0s}}");
    EXPECT_REFUSED("limits.memory", PLAIN, "w.keys.count=1G", "cache.start=filled");
    EXPECT_REFUSED("more than the whole", PLAIN, "gates=[w.success > 99]");
}
