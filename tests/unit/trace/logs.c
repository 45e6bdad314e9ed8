#include "support/recording.h"

/* The same three requests in each format. */
static const char ROWS[] = "0 text r 70|1000000000 text w 1|2000000000 text r 70|";

static const char ACCESS_LOG[] =
    "10.0.0.1 - - [01/May/2024:12:00:00 +0000] \"GET /p?a=1 HTTP/1.1\" 200 70 \"-\" \"A \\\"b\" "
    "0.250\n"
    "10.0.0.9 - - [01/May/2024:12:00:00 +0000] \"\\x16\\x03\\x01 x\" 400 150 \"-\" \"-\" 0.000\n"
    "10.0.0.9 - - [01/May/2024:12:00:00 +0000] \"-\" 408 0 \"-\" \"-\" 0.000\n"
    "::1 - ann lee [01/May/2024:14:00:01 +0200] \"MKCOL /q HTTP/2.0\" 204 - \"-\" \"-\" 0.500\n"
    "10.0.0.1 - - [01/May/2024:12:00:02 +0000] \"GET /p?a=2 HTTP/1.1\" 200 70 \"-\" \"-\" 0.750\n";

#define ALB_LINE(time, bytes, request, creation)                                                   \
    "h2 2024-05-01T12:00:" time                                                                    \
    "Z app/lb/1 10.0.0.1:2817 10.0.1.1:80 0.000 0.5 0.000 200 200 34 " bytes " \"" request         \
    " HTTP/2.0\" \"curl 8\" - - arn \"Root=1\" \"-\" \"-\" 0 2024-05-01T12:00:" creation           \
    "Z \"forward\"\n"

static const char ALB_LOG[] = ALB_LINE("01.5", "0", "POST https://a:443/q", "01.000000")
    ALB_LINE("01.7", "70", "GET https://a:443/p?a=1", "00.000000")
        ALB_LINE("02.1", "70", "GET https://a:443/p?a=2", "02.000000");

#define CLOUDFRONT_HEADER                                                                          \
    "#Version: 1.0\n#Fields: date time sc-bytes c-ip cs-method cs-uri-stem cs-uri-query\n"

static const char CLOUDFRONT_LOG[] =
    CLOUDFRONT_HEADER "2024-05-01\t12:00:00\t70\t10.0.0.1\tGET\t/p\ta=1\n" CLOUDFRONT_HEADER
                      "2024-05-01\t12:00:01\t0\t::1\tPUT\t/q\t-\n"
                      "2024-05-01\t12:00:02\t70\t10.0.0.1\tGET\t/p\ta=2\n";

static const char JSON_LINES[] =
    "{\"ts\": 1714564800.0, \"request\": {\"uri\": \"/p?a=1\", \"method\": \"GET\"}, \"size\": "
    "70}\n"
    "{\"request\": {\"method\": \"PUT\", \"uri\": \"/q\"}, \"ts\": \"2024-05-01T12:00:01Z\"}\n"
    "{\"ts\": 1714564802000, \"request.uri\": \"/p?a=2\", \"request.method\": \"GET\", \"size\": "
    "\"70\"}\n";

static char *replaced(const char *text, const char *old, const char *new)
{
    GString *copy = g_string_new(text);
    g_string_replace(copy, old, new, 0);
    return g_string_free(copy, FALSE);
}

Test(trace_logs, each_format_is_recognized_however_it_was_saved)
{
    static const char *const logs[][2] = {{ACCESS_LOG, "format: access-log"},
                                          {ALB_LOG, "format: alb"},
                                          {CLOUDFRONT_LOG, "format: cloudfront"},
                                          {JSON_LINES, "format: jsonl"}};
    static const char *const changes[][2] = {
        {"\n", "\r\n"}, {"\n", "\r"}, {"\n", "\n\n# a comment\n"}, {"GET", "get"}, {"May", "MAY"},
        {"\t", ";"},    {"\t", ","},  {"2024-05-01", "2024/05/01"}};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        expect_rows(logs[i][0], logs[i][1], ROWS);
        g_autofree char *marked = g_strconcat("\xef\xbb\xbf", logs[i][0], NULL);
        expect_rows(marked, "", ROWS);
        for (size_t c = 0; c < G_N_ELEMENTS(changes); c++) {
            g_autofree char *changed = replaced(logs[i][0], changes[c][0], changes[c][1]);
            expect_rows(changed, "", ROWS);
        }
    }
}

Test(trace_logs, the_query_is_part_of_the_key_unless_the_path_is_named)
{
    static const char *const logs[][2] = {{ACCESS_LOG, "w.trace.columns.key=path"},
                                          {ALB_LOG, "w.trace.columns.key=path"},
                                          {CLOUDFRONT_LOG, "w.trace.columns.key=cs-uri-stem"}};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autofree char *scenario = RECORDING(logs[i][0], "");
        g_autoptr(Trial) whole = TRIAL(scenario);
        expect_exactly(whole, NULL, "cache.hit_ratio", 0);
        g_autoptr(Trial) path = TRIAL(scenario, logs[i][1]);
        expect_exactly(path, NULL, "cache.hit_ratio", 0.5);
    }
}

Test(trace_logs, an_access_log_says_what_it_left_and_can_give_durations)
{
    expect_described(ACCESS_LOG, "", "'http_user_agent' and 'request_time'.");
    expect_described(ACCESS_LOG, "", "2 rows skipped as no request");
    g_autofree char *scenario = RECORDING(ACCESS_LOG, "");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "variants={named: {w.trace.columns.duration: "
                        "request_time}, numbered: {w.trace.columns.duration: 10}}");
    expect_exactly(trial, "named", "w.latency_mean", 0.5);
    expect_exactly(trial, "numbered", "w.latency_mean", 0.5);
}

Test(trace_logs, a_table_that_quotes_a_log_is_still_a_table)
{
    expect_rows(
        "time\tkey\tline\n0\t7\t::1 - - [01/May/2024:12:00:00 +0000] \"GET / HTTP/1.1\" 200 7\n",
        "", "0 7 r 0|");
}

#define AFTER_USER " [01/May/2024:12:00:00 +0000] \"GET / HTTP/1.1\" 200 7\n"

/* The first two differ in their virtual host, and the first and the last in their client. */
Test(trace_logs, virtual_hosts_have_keys_of_their_own)
{
    static const char *const starts[][3] = {
        {"a:80 10.0.0.1 - -", "b:80 10.0.0.1 - -", "a:80 10.0.0.2 - -"},
        {"a.com 10.0.0.1 - -", "b.com 10.0.0.1 - ann lee", "a.com ::1 - ann"},
        {"a.com - - -", "b.com - - -", "a.com pc.example - -"},
        {"10.0.0.1 a.com -", "10.0.0.1 b.com -", "10.0.0.2 a.com ann"},
        {"10.0.0.1 a.com - -", "10.0.0.1 b.com - -", "10.0.0.2, ::1 a.com - -"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *file = g_strconcat(starts[i][0], AFTER_USER, starts[i][1], AFTER_USER,
                                            starts[i][2], AFTER_USER, NULL);
        g_autofree char *scenario = RECORDING(file, "");
        g_autoptr(Trial) hosts = TRIAL(scenario);
        expect_exactly(hosts, NULL, "cache.fetches", 2);
        g_autoptr(Trial) clients = TRIAL(scenario, "w.trace.columns.key=remote_addr");
        expect_exactly(clients, NULL, "cache.fetches", 2);
    }
}

Test(trace_logs, the_client_is_the_first_of_a_list_of_addresses)
{
    g_autofree char *scenario =
        RECORDING("10.0.0.1, 10.1.1.1 - -" AFTER_USER "10.0.0.2,10.1.1.1 - -" AFTER_USER
                  "10.0.0.1 10.1.1.2 - -" AFTER_USER "10.0.0.2 - -" AFTER_USER,
                  "");
    g_autoptr(Trial) urls = TRIAL(scenario);
    expect_exactly(urls, NULL, "cache.fetches", 1);
    g_autoptr(Trial) clients = TRIAL(scenario, "w.trace.columns.key=remote_addr");
    expect_exactly(clients, NULL, "cache.fetches", 2);
}

Test(trace_logs, a_prefix_on_the_lines_of_an_access_log_is_refused)
{
    static const char *const prefixes[] = {
        "May  1 12:00:00 web nginx: ", "May 11 12:00:00 web nginx[7]: ", "web-1  | ",
        "2024-05-01T12:00:00.5Z ",     "2024-05-01T12:00:00+00:00 ",     "access.log.1:"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        g_autofree char *file = g_strconcat(prefixes[i], "10.0.0.1 - -" AFTER_USER, NULL);
        expect_trace_problem(file, "", "has a prefix before the client's address");
    }
}

Test(trace_logs, redis_commands_give_a_row_for_each_key)
{
    expect_rows("OK\n"
                "1.000000 [0 127.0.0.1:1] \"SELECT\" \"0\"\n"
                "1.000000 [0 127.0.0.1:1] \"ping\"\n"
                "1.000000 [0 127.0.0.1:1] \"auth\" \"(redacted)\"\n"
                "1.000000 [0 127.0.0.1:1] \"MSET\" \"1\" \"a\\x00\\\"\" \"2\" \"\"\n"
                "1.000001 [0 lua] \"mget\" \"1\" \"2\"\n"
                "1.000002 [3 [::1]:1] \"HGET\" \"1\" \"field\"\n"
                "1.000003 [0 unix:/run/redis.sock] \"del\" \"2\" \"1\"\n",
                "fills: none",
                "0 1 w 4|0 2 w 1|1000 1 r 4|1000 2 r 1|2000 text r 2|3000 2 d 2|3000 1 d 2|");
}

Test(trace_logs, a_line_may_hold_a_large_value)
{
    g_autofree char *value = g_strnfill(300000, 'v');
    g_autofree char *file = g_strdup_printf("1.5 [0 a:1] \"set\" \"7\" \"%s\"\n", value);
    expect_rows(file, "", "0 7 w 300001|");
}

Test(trace_logs, faults_name_their_line_and_cause)
{
    static const char *const cases[][3] = {
        {"a\t-\t-\t[01/May/2024:12:00:00 +0000]\n", "format: access-log",
         "trace:1:1: this line is not in the common"},
        {ACCESS_LOG, "format: alb", "trace:1:1: this line is not of an Application Load"},
        {ACCESS_LOG, "columns: {duration: took}", "there is no field 'took'"},
        {ACCESS_LOG, "delimiter: ';'", "no meaning with 'format: access-log'"},
        {"2024-05-01\t12:00:00\t/p\n", "format: cloudfront", "no '#Fields:' line"},
        {"#Fields: date time cs-uri-stem\n2024-05-01 12:00:00 /p\n#Fields: time date cs-uri-stem\n",
         "skip_bad_rows: true", "trace:3:1: these fields differ"},
        {"{\"time\": 1, \"key\": \"a\"}\n{\"time\": 2, \"key\": \"b\n", "",
         "trace:2:21: this line is not valid JSON"},
        {"{\"time\": 1, \"key\": \"a\"}\n{\"time\": 2}\n", "", "trace:2:1: the key is empty"},
        {"[{\"time\": 1, \"key\": \"a\"}]\n", "", "this line is a JSON array"},
        {"1.5 [0 a:1] \"get\" \"k\"\n1.6 [0 a:1] \"set\" \"k\" \"cut", "",
         "trace:2:1: this line is not of Redis"},
        {"1.5 [0 a:1] \"bf.add\" \"k\"\n", "", "unknown operation 'bf.add'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_trace_problem(cases[i][0], cases[i][1], cases[i][2]);
}

/* 150 plain rows, and then 50 with this field too. */
static char *json_with_late(const char *field)
{
    GString *file = g_string_new(NULL);
    for (int i = 0; i < 200; i++)
        g_string_append_printf(file, "{\"time\": %d, \"key\": \"a\"%s}\n", i, i < 150 ? "" : field);
    return g_string_free(file, FALSE);
}

Test(trace_logs, a_json_field_that_turns_up_late_is_not_dropped)
{
    static const struct {
        const char *field;
        const char *problem;
        const char *columns;
        const char *metric;
        double expected;
    } cases[] = {
        {", \"op\": \"set\"", "set 'columns: {op: op}'", "columns: {op: op}", "db.requests", 51},
        {", \"op\": \"set\"", "trace:151:1: ", "columns: {op: none}", "db.requests", 1},
        {", \"http\": {\"method\": \"PUT\"}", "set 'columns: {op: http.method}'",
         "columns: {op: http.method}", "db.requests", 51},
        {", \"count\": 3", "set 'columns: {count: count}'", "columns: {count: count}", "w.requests",
         300},
        {", \"note\": 1, \"url\": \"b\", \"op\": null", NULL, "", "db.requests", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *file = json_with_late(cases[i].field);
        if (cases[i].problem)
            expect_trace_problem(file, "skip_bad_rows: true", cases[i].problem);
        expect_trace_problem(file, "columns: {size: mistyped}", "there is no field 'mistyped'");
        g_autofree char *scenario = RECORDING(file, cases[i].columns);
        g_autoptr(Trial) trial = TRIAL(scenario);
        expect_exactly(trial, NULL, cases[i].metric, cases[i].expected);
    }
    expect_trace_problem("{\"time\": 1, \"key\": 1}\n{\"time\": 2, \"key\": 1, \"op\": \"set\"}\n",
                         "", "set 'columns: {op: op}' to play such a row as a read");
}

Test(trace_logs, json_may_hold_huge_numbers_and_zero_bytes)
{
    expect_rows("{\"time\": 0, \"key\": 9007199254740993, \"a\": \"\\\" 99999999999999999999\", "
                "\"span\": 9223372036854775808, \"b\": [-1e999, true]}\n"
                "{\"time\": 1, \"key\": 18446744073709551616, \"a\": \"x\\u0000y\"}\n",
                "", "0 9007199254740993 r 0|1000000000 text r 0|");
}
