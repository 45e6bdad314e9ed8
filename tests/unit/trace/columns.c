#include "support/recording.h"

Test(trace_columns, a_row_number_is_not_the_key)
{
    g_autofree char *scenario = RECORDING("id,timestamp,url,method\n1,0,/home,GET\n2,1,/home,GET\n"
                                          "3,2,/home,GET\n4,3,/home,GET\n",
                                          "");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "cache.hit_ratio", 0.75);
    cr_expect(trial_has_note(trial, NULL, "key from 'url', op from 'method'. Not used: 'id'."));

    expect_trace_problem("id,time,page\n7,0,a\n8,1,a\n9,2,a\n", "", "'id' counts up");
    expect_trace_problem("id,time,url\nf3,0,a\n9c,1,a\n", "", "either 'id' or 'url'");
    expect_rows("id,time,page\n7,0,a\n5,0,a\n7,0,a\n", "", "0 7 r 0|0 5 r 0|0 7 r 0|");
}

Test(trace_columns, operations_are_found_by_their_name_or_their_values)
{
    expect_rows("time,key,command,body_bytes_sent\n0,1,GET,5000\n0,1,SET,5000\n", "",
                "0 1 r 5000|0 1 w 5000|");
    expect_rows("time,key,Befehl\n0,1,get\n0,1,set\n", "", "0 1 r 0|0 1 w 0|");
    expect_rows("time,key,op\n0,1,get\n0,1,stats\n", "operations: {skip: stats}", "0 1 r 0|");
    expect_described("time,key,op\n0,1,set\n", "columns: {time: time, key: key}", "Not used: 'op'");
}

Test(trace_columns, usual_names_may_be_spelt_in_any_style)
{
    expect_rows("@timestamp,Cache Key,httpMethod,Content-Length\n0,1,PUT,9\n", "", "0 1 w 9|");
    expect_rows("time_ms,time,key\n5,0,1\n5,1,1\n", "", "0 1 r 0|1000000000 1 r 0|");
    expect_rows("{\"ts\": 0, \"id\": 1, \"user\": {\"id\": 2}, \"request\": {\"uri\": 3}}", "",
                "0 3 r 0|");
    expect_rows("when,key,op\n0,1,set\n", "columns: {time: when}", "0 1 w 0|");
}

Test(trace_columns, a_file_is_keyless_only_if_nothing_could_be_its_key)
{
    expect_described("time,op\n0,get\n", "", "and no key");
    expect_trace_problem("time,customer\n0,ann\n", "", "'customer' would not be used");
    expect_described("time,customer\n0,ann\n", "columns: {key: none}", "Not used: 'customer'");
    expect_trace_problem("Id,m1\nStatusCode,Complete\nLabel,rps\n0,1\n60,2\n", "",
                         "CloudWatch's export");
    expect_trace_problem("Time,requests per second\n0,100\n", "", "'rate: {file: ...}'");
}

Test(trace_columns, a_latency_is_a_service_time_only_on_request)
{
    expect_described("time,key,duration\n0,a,12\n", "", "Not used: 'duration'");
    expect_trace_problem("time,duration\n0,12\n", "time_unit: ms", "set 'duration_unit'");
    expect_described("time,duration\n0,12\n", "time_unit: ms, duration_unit: us",
                     "duration from 'duration' (in microseconds)");
    expect_trace_problem("time,key\n0,a\n", "duration_unit: ms", "has no meaning");
}

Test(trace_columns, a_table_is_no_list_of_keys)
{
    g_autoptr(GString) file = g_string_new(NULL);
    for (int i = 0; i < 20; i++)
        g_string_append_printf(file, "%d %d 100\n", i, i % 4);
    g_autofree char *scenario = RECORDING(file->str, "format: keys");
    EXPECT_REFUSED("each line has 3 fields", scenario, "w.rate=1/s");
    g_autoptr(Trial) trial =
        TRIAL(scenario, "w.rate=1/s",
              "variants={second: {w.trace.columns.key: 2}, whole: {w.trace.delimiter: none}, "
              "csv: {w.trace.format: csv, w.trace.columns.key: 3}}");
    expect_exactly(trial, "second", "cache.hit_ratio", 0.8);
    expect_exactly(trial, "whole", "cache.hit_ratio", 0);
    expect_exactly(trial, "csv", "cache.fetches", 1);
}

Test(trace_columns, an_id_that_names_each_request_is_not_the_key)
{
    expect_trace_problem("time,id,page\n0,1,a\n1,3,a\n2,2,a\n", "", "could be among 'page'");
    expect_trace_problem("time,ID,page\n0,r0,a\n1,r1,b\n2,r2,a\n", "", "hardly ever repeats");
    expect_described("time,id\n0,r0\n1,r1\n2,r2\n", "", "key from 'id'");

    /* Real keys that first repeat far down, and the ids of requests that are sometimes retried. */
    g_autoptr(GString) keys = g_string_new("time,id,status\n");
    g_autoptr(GString) requests = g_string_new("time,id,page\n");
    for (int i = 0; i < 1000; i++) {
        g_string_append_printf(keys, "%d,k%d,200\n", i, i % 500);
        g_string_append_printf(requests, "%d,r%d,a\n", i, i % 50 == 1 ? i - 1 : i);
    }
    expect_trace_problem(requests->str, "", "hardly ever repeats");
    g_autofree char *scenario = RECORDING(keys->str, "");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "cache.hit_ratio", 0.5);
}

Test(trace_columns, a_latency_is_not_the_time_of_arrival)
{
    static const char file[] = "timestamp,url,time\n1714564800,1,0.01\n1714564810,1,0.02\n";
    expect_trace_problem(file, "", "either 'time' or 'timestamp' could be the time of arrival");
    expect_rows(file, "columns: {time: timestamp}", "0 1 r 0|10000000000 1 r 0|");
    expect_trace_problem("{\"@timestamp\": \"2024-05-01T12:00:00Z\", \"url\": 1, \"time\": 0.01}",
                         "", "either 'time' or '@timestamp'");
    expect_trace_problem("ts,key,time\n0,1,0.01\n10,1,0.02\n", "", "either 'time' or 'ts'");
    expect_trace_problem("logged,key,time\n2024-05-01,1,7\n2024-05-02,1,3\n", "",
                         "either 'time' or 'logged'");
    expect_described("time,timestamp,key\n2024-05-01T12:00:00Z,1714564800,1\n", "",
                     "time from 'time'");
    expect_described("timestamp,key,time_ms\n0,1,7\n1,1,3\n", "", "time from 'timestamp'");
}

Test(trace_columns, the_path_of_the_log_is_not_the_key)
{
    expect_rows("{\"ts\": 0, \"log\": {\"file\": {\"path\": 1}}, \"url\": {\"original\": 2}}", "",
                "0 2 r 0|");
    expect_trace_problem("ts,log.file.path,page\n0,/a.log,x\n", "", "no column has a usual name");
    expect_trace_problem("ts,path,request\n0,/a.log,/x\n1,/a.log,/y\n", "",
                         "either 'path' or 'request' could be the key");
}
