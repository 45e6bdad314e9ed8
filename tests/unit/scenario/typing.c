/* Scenarios as people type and save them. */
#include "support/trial.h"

#include <string.h>

#define WORKLOAD "workloads:\n  w: {to: db, rate: 100/s}\n"
#define PLAIN "duration: 10s\n" WORKLOAD "tiers:\n  db: {kind: store, nodes: 4}\n"

static void expect_plain(Reader *reader, const Scenario *scenario)
{
    cr_assert_not_null(scenario, "%s", scenario ? "" : (char *)reader->problems->pdata[0]);
    cr_expect_eq(model_expected_requests(&scenario->variants[0].model), 1000);
    cr_expect_eq(scenario->variants[0].model.tiers[0].node_list.count, 4);
}

Test(typing, utf16_of_either_order_is_read)
{
    const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize length = 0;
        g_autofree char *bytes =
            g_convert("\ufeff" PLAIN, -1, encodings[i], "UTF-8", NULL, &length, NULL);
        g_autoptr(Reader) reader = reader_create();
        expect_plain(reader,
                     scenario_read(reader, "test.yaml", bytes, length, (ScenarioOptions){0}));
    }
}

Test(typing, json_may_have_tabs_surrogates_and_a_schema)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario =
        READ(reader, "{\n\t\"$schema\": \"herdsim.schema.json\",\n\t\"duration\": \"10s\",\n"
                     "\t\"description\": \"\\ud83d\\ude00 \\\\ud83d\\\\ude00\",\n"
                     "\t\"workloads\": {\"w\": {\"to\": \"db\", \"rate\": \"100\\/s\"}},\n"
                     "\t\"tiers\": {\"db\": {\"kind\": \"store\", \"nodes\": 4}}\n}");
    expect_plain(reader, scenario);
    cr_expect_str_eq(scenario->description, "\U0001f600 \\ud83d\\ude00");
}

Test(typing, names_with_a_leading_zero_are_no_split_number_also_once_stored)
{
    const char *const lists[] = {"db.nodes=[01, 02, 03, 04]", "db.nodes=['01','02','03','04']",
                                 "db.nodes=- 01\n- 02\n- 03\n- 04"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autoptr(Reader) reader = reader_create();
        const Scenario *scenario = READ(reader, PLAIN, lists[i]);
        expect_plain(reader, scenario);
        expect_plain(reader, READ(reader, scenario->source));
    }
    EXPECT_REFUSED("splits '1,000' at the comma", PLAIN "sweep: {db.nodes: [10, 1,000]}");
}

Test(typing, a_comma_that_splits_a_gate_is_named)
{
    EXPECT_REFUSED("write db.rate < 3_500/s", PLAIN "gates: [db.rate < 3,500/s]");
    EXPECT_REFUSED("write w.success > 99.9%", PLAIN "gates: [w.success > 99,9%]");
    g_autoptr(Reader) reader = reader_create();
    expect_plain(reader, READ(reader, PLAIN "gates: [w.failed < 1,2nd.failed < 1]",
                              "2nd={to: db, rate: 0/s}"));
}

#define ANCHORED "shard: &s {kind: store, nodes: 4}\nduration: 10s\n" WORKLOAD "tiers: {db: *s}"

Test(typing, anchors_may_be_kept_aside)
{
    g_autoptr(Reader) reader = reader_create();
    expect_plain(reader, READ(reader, "x-" ANCHORED));
    EXPECT_REFUSED("if it only holds an anchor, call it 'x-shard'", ANCHORED);
}

Test(typing, what_cannot_be_seen_is_named_at_its_line)
{
    EXPECT_REFUSED("test.yaml:6:1: this line has a no-break space", PLAIN "seed:\u00a01\nname: a");
    EXPECT_REFUSED("test.yaml:1:1: this line is a Markdown fence", "```yaml\n" PLAIN "```");
    EXPECT_REFUSED("test.yaml:6:1: this is not valid YAML (could not find expected ':')",
                   PLAIN "seed = 1\nname: a");
    EXPECT_REFUSED("'4.000' could be 4 or 4000", PLAIN, "w.keys.count=4.000");
}

Test(typing, faults_in_every_part_are_reported_in_one_go)
{
    const char *const expected[] = {
        "2:1: 'duration' is given twice",  "3:31: inside {} or []",
        "4:27: 'nodes:4' is read as one",  "4:36: unknown setting 'wrokers'",
        "5:18: at: '5' has no unit",       "6:13: a phase is two times",
        "7:9: unknown metric 'peek_rate'", "7:29: w.latency_p99: '5' has no unit",
    };
    g_autoptr(Reader) reader = reader_create();
    cr_assert_null(READ(reader, "duration: 10s\nduration: 5s\n"
                                "workloads: {w: {to: db, rate: 1,000,000/s}}\n"
                                "tiers: {db: {kind: store, nodes:4, wrokers: 1}}\n"
                                "events: {e: {at: 5, crash: db}}\nphases: {p: 1s}\n"
                                "gates: [db.peek_rate < 1/s, w.latency_p99 < 5]"));
    g_ptr_array_add(reader->problems, NULL);
    g_autofree char *all = g_strjoinv("\n", (char **)reader->problems->pdata);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        cr_expect(strstr(all, expected[i]) != NULL, "expected '%s' in:\n%s", expected[i], all);
}
