#include "support/file_readers.h"

#include "model/simulate.h"
#include "scenario/scenario.h"
#include "support/readers.h"
#include "trace/stream.h"

#include <sys/mman.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static int file_with(const void *bytes, size_t length)
{
    const int file = memfd_create("fuzz", 0);
    g_assert_cmpint(write(file, bytes, length), ==, length);
    return file;
}

static void check_rows(const TraceSpec *spec)
{
    g_autoptr(TraceStream) stream = trace_stream_open(spec);
    Time latest = INT64_MIN;
    uint64_t requests = 0;
    for (TraceBlock block; (block = trace_stream_read(stream)).count > 0;) {
        for (const TraceRow *row = block.rows; row < block.rows + block.count; row++) {
            g_assert_cmpint(row->time, >=, latest);
            g_assert_cmpuint(row->operation, <, TRACE_OPERATIONS);
            g_assert_true(row->service_time >= 0 && (row->ttl >= 0 || row->ttl == TTL_NOT_STORED));
            latest = row->time;
            requests += row->count;
        }
    }
    g_assert_cmpuint(requests, ==, spec->survey.requests);
}

static void check_curve(const RateCurve *curve)
{
    for (size_t i = 0; i < curve->count; i++) {
        g_assert_cmpint(curve->steps[i].until, >, i > 0 ? curve->steps[i - 1].until : 0);
        g_assert_cmpfloat(curve->steps[i].level, >=, 0);
    }
    g_assert_cmpfloat_with_epsilon(rate_curve_mean(curve, rate_curve_length(curve)), 1, 1e-6);
}

/* An accepted trace gives its rows in time order, a curve has a mean level of 1, and both play.
 * Each of `choices` ends the map that `opening` begins. */
static void read_file(const char *bytes, size_t length, const char *opening,
                      const char *const *choices)
{
    enum { MAX_PLAYED = 10000 };
    if (length == 0)
        return;
    const int file = file_with(bytes + 1, length - 1);
    g_autofree char *text = g_strdup_printf(
        "duration: 9s\nworkloads: {w: {to: c, %s, file: /dev/fd/%d, %s}}\n"
        "tiers: {c: {kind: cache, nodes: 2, placement: redis, capacity: 1KiB, next: db}, db: "
        "{kind: store}}",
        opening, file, choices[(unsigned char)(bytes[0] - '0') % g_strv_length((char **)choices)]);
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario =
        scenario_read(reader, "fuzz.yaml", text, strlen(text), (ScenarioOptions){0});
    if (!scenario) {
        fuzz_check_problems(reader);
        close(file);
        return;
    }
    const Model *model = &scenario->variants[0].model;
    const WorkloadSpec *spec = model->workloads;
    if (spec->trace.file)
        check_rows(&spec->trace);
    else
        check_curve(spec->rate_curve.curve);
    if (spec->trace.survey.requests < MAX_PLAYED && model_expected_requests(model) < MAX_PLAYED)
        replication_destroy(simulate(model, 1, (Controls){0}));
    close(file);
}

static const char TRACE[] = "trace: {reorder: 3";

void fuzz_trace(const char *bytes, size_t length)
{
    read_file(bytes, length, "trace: {format: auto",
              LIST("reorder: 3}", "columns: {time: 1, key: 2, op: 3, size: 4}, time_unit: ms}",
                   "skip_bad_rows: true, time_zone: Europe/Berlin, reorder: 9}",
                   "time_format: '%d/%m/%Y %H:%M:%S', reorder: 3}",
                   "columns: {key: none, duration: 2, time: 1}, reorder: 3}"));
    read_file(
        bytes, length, TRACE,
        LIST("format: twitter, spread: 1s}", "format: oracle-general}", "fills: after-read}"));
    read_file(bytes, length, "rate: 10/s, trace: {format: keys", LIST("}", "delimiter: none}"));
}

void add_traces(GPtrArray *seeds)
{
    fuzz_add_seeds(
        seeds,
        LIST("0time,key,op,size\n1.5,a,get,10\n1.25,\"b,\"\"c\",SET,20\r\n2,7,delete,0\n",
             "0ts;id\n2024-02-29T23:59:59.5Z;x\n2024-03-01 01:00:00+01:00;y\n",
             "0# time_ms,url,command,count,ttl,source\n0,/a,GET,3,0,x\n5,/a,SET,1,2.5,y\n",
             "11700000000000\tk\tGET\t5\n1700000000250\tk\tPUT\t5\n",
             "2date,time,key\n2024-10-27,02:59,a\n2024-10-27,02:00,\"b\n2024-10-27,2:30 AM,a\n",
             "3time key\n\"01/05/2024 12:00:00.5\" a\n", "40,5ms\n133500000000000000,0.25\n",
             "00,key,3,0,1,get,0\n1,key,3,40,1,set,60\n2,key,3,40,1,get,0\n",
             "1timeobjectidsizenext-usetimeobjectidsizenext-use", "0a\nb\n12\na\n"));
}

void fuzz_access_log(const char *bytes, size_t length)
{
    read_file(bytes, length, TRACE,
              LIST("format: access-log}", "skip_bad_rows: true}",
                   "format: access-log, columns: {key: path, duration: 10}}"));
}

void add_access_logs(GPtrArray *seeds)
{
    fuzz_add_seeds(
        seeds,
        LIST("0::1 - - [01/May/2024:12:00:00 +0000] \"GET /a?b HTTP/1.1\" 200 -\n"
             "::1 - - [01/May/2024:12:00:01 +0000] \"\\x16\\x03\" 400 150\n",
             "1shop:443 10.0.0.1 - ann [01/May/2024:14:00:00 +0200] \"POST /\\\" HTTP/2\" 201 5\n",
             "210.0.0.1 - - [01/May/2024:12:00:00 +0000] \"GET / HTTP/1.1\" 200 7 \"-\" \"a b\" "
             "0.052\n"));
}

void fuzz_alb(const char *bytes, size_t length)
{
    read_file(bytes, length, TRACE,
              LIST("format: alb}", "skip_bad_rows: true}",
                   "format: alb, columns: {duration: target_processing_time, source: 23}}"));
}

void add_alb_logs(GPtrArray *seeds)
{
    fuzz_add_seeds(
        seeds,
        LIST(
            "0http 2024-05-01T12:00:00.005Z lb 10.0.0.2:17 - -1 -1 -1 400 - 3 7 \"- - - \"\n"
            "h2 2024-05-01T12:00:01Z lb ::1:17 - 0 0 0 200 200 3 7 \"GET https://a/ HTTP/2.0\"\n",
            "2h2 2024-05-01T12:00:01.2Z lb 10.0.0.2:17 10.0.0.1:80 0.000 0.001 0.000 200 200 34 78 "
            "\"PUT https://a:443/p HTTP/2.0\" \"curl\" - - arn \"Root=1\" \"-\" \"-\" 0 "
            "2024-05-01T12:00:01.1Z \"forward\"\n"));
}

void fuzz_cloudfront(const char *bytes, size_t length)
{
    read_file(bytes, length, TRACE,
              LIST("format: cloudfront}", "skip_bad_rows: true, columns: {duration: time-taken}}"));
}

void add_cloudfront_logs(GPtrArray *seeds)
{
    fuzz_add_seeds(seeds,
                   LIST("0#Version: 1.0\n#Fields: date time sc-bytes c-ip cs-method "
                        "cs-uri-stem cs-uri-query\n2024-05-01\t12:00:00\t7\t::1\tGET\t/p\t-\n"
                        "#Version: 1.0\n2024-05-01\t12:00:01\t7\t::1\tPUT\t/p\ta=1\n",
                        "1#Fields: date time cs-uri-stem time-taken\n"
                        "2024-05-01 12:00:00 /p 0.001\n"));
}

void fuzz_json_lines(const char *bytes, size_t length)
{
    read_file(bytes, length, TRACE,
              LIST("format: jsonl}", "skip_bad_rows: true}",
                   "format: jsonl, columns: {time: t, key: a.b.c, duration: d, count: n}}"));
}

void add_json_lines(GPtrArray *seeds)
{
    fuzz_add_seeds(
        seeds, LIST("0{\"ts\": 1714564800.25, \"request\": {\"uri\": \"/\\u00e9\", \"method\": "
                    "\"GET\"}, \"size\": null}\n",
                    "1{\"@timestamp\": \"2024-05-01T12:00:00Z\", \"key\": 7, \"ttl\": 5}\n[1]\n",
                    "2{\"t\": 1, \"a\": {\"b.c\": \"k\"}, \"d\": \"5ms\", \"n\": 2}\n"));
}

void fuzz_redis_monitor(const char *bytes, size_t length)
{
    read_file(bytes, length, TRACE,
              LIST("format: redis-monitor}", "skip_bad_rows: true, fills: after-read}",
                   "format: redis-monitor, fills: none}"));
}

void add_redis_monitors(GPtrArray *seeds)
{
    fuzz_add_seeds(
        seeds,
        LIST("0OK\n1.5 [0 ::1:6] \"get\" \"k\"\n1.6 [0 ::1:6] \"set\" \"k\" \"\\x00\\\"\" \"PX\" "
             "\"20\"\n1.7 [0 lua] \"del\" \"k\" \"l\"\n",
             "11.5 [2 unix:/s] \"MGET\" \"k\" \"l\"\n2 [2 a] \"MSET\" \"k\" \"1\" \"l\" \"2\"\n"
             "2 [2 a] \"EXPIREAT\" \"k\" \"9\"\n3 [0 a] \"PING\"\n3 [0 a] \"SETEX\" \"k\" \"5\" "
             "\"v\"\n"));
}

void fuzz_rate_curve(const char *bytes, size_t length)
{
    read_file(bytes, length, "rate: {time_zone: UTC",
              LIST("}", "series: a}", "per: 1m, from: 1s}", "from: '2024-03-03 09:01'}"));
}

void add_rate_curves(GPtrArray *seeds)
{
    fuzz_add_seeds(
        seeds,
        LIST("0\"Time\",\"rps\"\n2024-03-03 09:00:00,100\n2024-03-03 09:00:02,1.2K req/s\n",
             "1sep=;\ntime;a;b\n1709456400000;1,5;\n1709456401000;;2\n",
             "2Id,m1\nLabel,RequestCount\n2024/03/03 09:01:00,60\n2024/03/03 09:00:00,0\n",
             "1{\"data\": {\"resultType\": \"matrix\", \"result\": [{\"metric\": {\"job\": \"a\"}, "
             "\"values\": [[1, \"2\"], [2.5, \"NaN\"]]}, {\"metric\": {}, \"values\": []}]}}"));
}

static void append_member(GByteArray *packed, const char *text, size_t length)
{
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (uInt)length};
    g_assert_cmpint(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 1, 0), ==, Z_OK);
    const guint before = packed->len;
    stream.avail_out = (uInt)deflateBound(&stream, length) + 64;
    stream.next_out = g_byte_array_set_size(packed, before + stream.avail_out)->data + before;
    g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
    g_byte_array_set_size(packed, before + (guint)stream.total_out);
    deflateEnd(&stream);
}

/* The text is compressed as two members. The first three bytes say where to flip bits in that, or
 * to cut it. It must then be refused, or give what was compressed. */
void fuzz_gzip(const char *bytes, size_t length)
{
    enum { CHOICES = 3, MAGIC_BYTES = 3 };
    if (length < CHOICES)
        return;
    const Text text = {bytes + CHOICES, length - CHOICES};
    g_autoptr(GByteArray) packed = g_byte_array_new();
    append_member(packed, text.start, text.length / 2);
    const guint boundary = packed->len;
    append_member(packed, text.start + text.length / 2, text.length - text.length / 2);
    const guint at =
        MAGIC_BYTES + ((guchar)bytes[0] + 256U * (guchar)bytes[1]) % (packed->len - MAGIC_BYTES);
    const bool is_cut = bytes[2] % 2 != 0 && at != boundary;
    packed->data[at] ^= (guchar)bytes[2] >> 1;

    const int file = file_with(packed->data, is_cut ? at : packed->len);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", file);
    InputFile input;
    for (bool ok = input_open(&input, path); ok;)
        ok = input_fill(&input);
    if (!input.problem)
        g_assert_cmpmem(input.next, (int)(input.end - input.next), text.start, (int)text.length);
    g_assert_true(input.problem || !is_cut);
    input_close(&input);
    close(file);
}

void add_gzip_texts(GPtrArray *seeds)
{
    fuzz_add_seeds(seeds, LIST("abctime,key\n0,a\n1,a\n2,a\n3,b\n", "zzba\nb\nc\nd\ne\n"));
}
