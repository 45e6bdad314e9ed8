#include "support/process.h"
#include "support/recording.h"
#include "support/scratch.h"

#define NAMED "columns: {time: ts, key: id, op: verb, size: bytes}"
#define NUMBERED "columns: {time: 1, key: 2, op: 3, size: 4}"

static const char CLEAN[] = "ts,id,verb,bytes\n10,7,get,100\n10.5,8,set,200\n12,7,delete,1\n";
static const char CLEAN_ROWS[] = "0 7 r 100|500000000 8 w 200|2000000000 7 d 1|";

Test(trace_formats, a_csv_gives_the_same_rows_however_it_was_saved)
{
    static const char *const files[] = {
        CLEAN,
        "\xef\xbb\xbfts,id,verb,bytes\r\n10,7,get,100\r\n10.5,8,set,200\r\n12,7,delete,1",
        "ts,id,verb,bytes\r10,7,get,100\r10.5,8,set,200\r12,7,delete,1\r",
        "ts;id;verb;bytes\n10;7;get;100\n10,5;8;set;200\n12;7;delete;1\n",
        "ts\tid\tverb\tbytes\n10\t7\tget\t100\n10.5\t8\tset\t200\n12\t7\tdelete\t\n",
        ("\"ts\";\"id\";\"verb\";\"bytes\"\n\"10\";\"7\";\"get\";\"100\"\n10.5; \"8\";set;200\n"
         "12;7;delete;\"1\"\n"),
        "\n\nts,id,verb,bytes\n\n10,7,get,100\n,,,\n10.5,8,set,200\n  \n12,7,delete,1\n\n",
        ("Cache \"log\", May\nBy "
         "ops,,,\n\nts,id,verb,bytes\n10,7,get,100\n10.5,8,set,200\n12,7,del,1"),
        "TS, Id, VERB, Bytes,\n10, 7, GET, 1.00E+02,\n1.05e1, 8, Set, 200.0,\n12, 7, DELETE, 1,,\n",
        ("ts,id,verb,bytes,note\n10,7,get,100,\"a,\n\"\"b\"\"\n\n11,9,get,1,\"\n10.5,8,set,200,5\" "
         "x\n"
         "12,7,delete,1,\n"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        expect_rows(files[i], NAMED, CLEAN_ROWS);
        expect_rows(files[i], NUMBERED, CLEAN_ROWS);
        expect_rows(files[i], "", CLEAN_ROWS);
    }
    expect_rows(strchr(CLEAN, '\n') + 1, NUMBERED, CLEAN_ROWS);
}

Test(trace_formats, a_date_alone_is_a_title)
{
    expect_rows("2024-05-01T12:00:00Z,\ntime,key\n1,7\n", "", "0 7 r 0|");
}

Test(trace_formats, only_the_columns_that_are_given_count)
{
    expect_rows(CLEAN, "columns: {time: ts, key: 4}",
                "0 100 r 0|500000000 200 r 0|2000000000 1 r 0|");
}

Test(trace_formats, times_keep_every_nanosecond)
{
    expect_rows("time,key\n1714564800000,1\n1714564800000.5,2\n", "time_unit: ms",
                "0 1 r 0|500000 2 r 0|");
    expect_rows("time,key\n1714564800000000001,1\n1714564800000000002,2\n", "time_unit: ns",
                "0 1 r 0|1 2 r 0|");
    expect_rows("time,key\n1714564800,1\n2024-05-01T12:00:00.000000007Z,2\n"
                "2024-05-01 14:00:01 +02:00,3\n2024-05-01 12:00:02.5 UTC,4\n20240501T120003,5\n",
                "", "0 1 r 0|7 2 r 0|1000000000 3 r 0|2500000000 4 r 0|3000000000 5 r 0|");
}

Test(trace_formats, twitter_sizes_are_key_and_value_together)
{
    expect_rows("3,a\"b,4,10,1,gets,0\n4,5,1,0,1,incr,60\n", "format: twitter",
                "0 text r 14|1000000000 5 w 1|");
}

Test(trace_formats, own_words_come_before_the_usual_ones)
{
    expect_rows("time,key,op\n0,1,28\n0,2,2A\n0,3,post\n",
                "operations: {read: [28, post], write: 2a}", "0 1 r 0|0 2 w 0|0 3 r 0|");
}

Test(trace_formats, faults_name_their_line_and_cause)
{
    static const char *const cases[][3] = {
        {"time,key\n1,a\n\nsoon,b\n", "", "trace:4:1: 'soon' is not a time"},
        {"key,time\na,01/02/2024\n", "", "trace:2:3: '01/02/2024' is not a time"},
        {"time;key\n1,234;a\n", "", "trace:2:1: '1,234' may have a decimal comma"},
        {"time,key\n99714564800000,a\n", "", "set 'time_unit'"},
        {"time,key,size\n1,a,5\n2,b", "", "trace:3:1: this row has 2 fields where 3"},
        {"time,key\n1,a,b\n", "", "trace:2:1: this row has 3 fields where 2"},
        {"time,key\n1,\n", "", "trace:2:3: the key is empty"},
        {"time,key,op\n1,a,frob\n", "", "trace:2:5: unknown operation 'frob'"},
        {"time,key,op\n1,a,\n", "", "trace:2:5: the operation is empty"},
        {"Title\n1,a\ntime,key\n2,b\n", "", "trace:2:1: this row looks like a request"},
        {"time,key,size\n1,a,4294967296\n", "", "trace:2:5: '4294967296' is not a size"},
        {"time,key\n1,\"a\n2,b\n3,\"c\"\n", "", "trace:2:1: a quote opens"},
        {"time;key;size\n1;a;1.200\n", "", "'1.200' is not a size"},
        {"time,key\n1,\"a\"b\n", "", "a quote is out of place"},
        {"time,key\n1,\"a\nb\"\nx,c\n", "", "trace:4:1: 'x' is not a time"},
        {"oops,7\n2,8\n", "columns: {time: 1, key: 2}", "trace:1:1: 'oops' is not a time"},
        {"1\n2,8\n", "columns: {time: 1, key: 2}", "trace:1:1: there is no column '2'"},
        {"Title\nts,lbn\n1,2\n", NAMED, "trace:2:1: there is no column 'bytes' in 'ts,lbn'"},
        {"time,key,KEY\n1,a,b\n", "", "two columns are called 'key'"},
        {"a\nb\n", "columns: {key: 1}", "could be a header or the first row"},
        {"1,a\n", "columns: {time: 0, key: 1}", "a number from 1"},
        {"time,key\n", "", "has no rows"},
        {"", "", "is empty"},
        {"\xff\xfet", "", "UTF-16"},
        {"time,key\n5,a\n6,a\n7,a\n1,b\n", "reorder: 1", "trace:5:1: this time is 5s before"},
        {"0123456789abcdefghijklmn0123", "format: oracle-general", "record 2 is truncated"},
        {"1,a,1,1,c,get,0\n", "format: twitter, time_unit: ms",
         "no meaning with 'format: twitter'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_trace_problem(cases[i][0], cases[i][1], cases[i][2]);
}

Test(trace_formats, compressed_files_are_read_whole_or_refused)
{
    g_free(scratch_write("clean.csv", CLEAN));
    g_autoptr(Process) packing =
        SHELL(("(echo time,key; seq -f %g,k 99999) > long.csv; for pack in gzip zstd xz bzip2; do "
               "(head -2 clean.csv | $pack; tail -2 clean.csv | $pack) > $pack && "
               "$pack -1 < long.csv | head -c -9 > cut-$pack || exit; done"));
    expect_status(packing, 0);
    for (const char *const *pack = (const char *const[]){"gzip", "zstd", "xz", "bzip2", NULL};
         *pack; pack++) {
        g_autofree char *path = scratch_path(*pack);
        g_autofree char *whole = recording_scenario_at(path, "");
        g_autofree char *rows = recording_rows(whole);
        cr_expect_str_eq(rows, CLEAN_ROWS, "%s", *pack);
        g_autofree char *cut = g_strdup_printf("w.trace.file=%.*scut-%s",
                                               (int)(strlen(path) - strlen(*pack)), path, *pack);
        EXPECT_REFUSED("truncated or damaged", whole, cut);
    }
}

/* A stream's header, body and checksum are each damaged in turn, in a file of two streams. */
Test(trace_formats, damage_anywhere_in_a_compressed_file_is_refused)
{
    g_autoptr(Process) packing = SHELL((
        "(echo time,key; seq -f %g,k 2000) > a; seq -f %g,k 2001 4000 > b; gzip -k a b; bzip2 a b; "
        "for cut in 1 2 5 12; do for pack in gz bz2; do "
        "(cat a.$pack; head -c $cut b.$pack) > bad-$cut.$pack; done; done; "
        "for at in 900 $(($(stat -c %s a.gz) - 6)); do cat a.gz b.gz > bad-at-$at; "
        "printf '\\125' | dd of=bad-at-$at bs=1 seek=$at conv=notrunc status=none; done; ls "
        "bad-*"));
    expect_status(packing, 0);
    g_auto(GStrv) names = g_strsplit(g_strstrip(packing->out), "\n", -1);
    cr_assert_eq(g_strv_length(names), 10);
    for (char **name = names; *name; name++) {
        g_autofree char *path = scratch_path(*name);
        g_autofree char *scenario = recording_scenario_at(path, "skip_bad_rows: true");
        EXPECT_REFUSED("truncated or damaged", scenario);
    }
}

Test(trace_formats, ordinary_rows_and_comments_do_not_stop_a_file)
{
    expect_rows("time,key,op,size\n0,1,OPTIONS,1\n0,2,GET,-\n", "", "0 1 r 1|0 2 r 1|");
    expect_rows("time,key\n0,1\ntime,key\n1,1\n\xef\xbb\xbfTime,Key\n1,2\n", "",
                "0 1 r 0|1000000000 1 r 0|1000000000 2 r 0|");
    expect_rows("# from \"ops, key\ntime,key\n#0,9\n0,1\n# the end", "", "0 1 r 0|");
    expect_rows("# time,key\n0,1\n", "", "0 1 r 0|");
    expect_rows("key,time\n#tag,0\n# a comment\n", "", "0 text r 0|");
    expect_rows("Date,2024-05-01\nPath,/var/log\ntime,key\n0,1\n", "", "0 1 r 0|");
    expect_rows("time  key\n0     1\n", "", "0 1 r 0|");
}

Test(trace_formats, bad_rows_can_be_skipped_and_are_counted)
{
    static const char file[] = "time,key,agent\n0,a,\"x\"\n1,a,\"x\"\n2,b,\"cut off\n3,a,\"x\"\n"
                               "4,b,\"x\"\nsoon,b,x\n5,b\n";
    expect_trace_problem(file, "", "With 'skip_bad_rows: true'");
    g_autofree char *scenario = RECORDING(file, "skip_bad_rows: true");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "w.requests", 4);
    expect_exactly(trial, NULL, "cache.hit_ratio", 0.5);
    cr_expect(trial_has_note(trial, NULL, "3 bad rows skipped"));
    cr_expect(trial_has_note(trial, NULL, "trace:4:1: a quote opens"));
    expect_trace_problem("time,key\nsoon,a\n", "skip_bad_rows: true", "'soon' is not a time");
}

/* Against a plain stable sort. The key is the row's place in the file. */
Test(trace_formats, rows_out_of_order_are_sorted_and_ties_keep_their_order)
{
    enum { ROWS = 3000, TIES = 3 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int reach = 1; reach < ROWS; reach *= 4) {
        int times[ROWS] = {0};
        g_autoptr(GString) file = g_string_new("time,key\n0,0\n");
        for (int i = 1; i < ROWS; i++) {
            const bool is_calm = i / 500 % 3 == 1;
            times[i] = (i + (is_calm ? 0 : g_rand_int_range(random, 0, reach + TIES))) / TIES;
            g_string_append_printf(file, "%d,%d\n", times[i], i);
        }
        g_autoptr(GString) sorted = g_string_new(NULL);
        for (int time = 0; time <= (ROWS + reach + TIES) / TIES; time++)
            for (int i = 0; i < ROWS; i++)
                if (times[i] == time)
                    g_string_append_printf(sorted, "%d %d r 0|", time, i);
        g_autofree char *settings = g_strdup_printf("time_unit: ns, reorder: %d", reach + TIES);
        expect_rows(file->str, settings, sorted->str);
    }
}

Test(trace_formats, a_header_further_down_is_never_played_or_mistaken_for_a_key)
{
    g_autofree char *swapped = RECORDING("key,client\na,x\nclient,key\nx,a\n", "");
    EXPECT_REFUSED("trace:3:1: this header differs", swapped, "w.rate=1/s");
    expect_trace_problem("time,key,client\n0,a,x\ntime,client,key\n1,x,a\n", "skip_bad_rows: true",
                         "trace:3:1: this header differs");

    g_autofree char *quoted = RECORDING("key,note\nkey,x\n\"key\",\"note\"\nkey,key\n", "");
    g_autoptr(Trial) joined = TRIAL(quoted, "w.rate=1/s");
    expect_exactly(joined, NULL, "w.requests", 2);

    g_autofree char *words = RECORDING("key\na\nkey\nKEY\nkey\n", "");
    EXPECT_REFUSED("trace:3:1: this could be the header again, or a key", words, "w.rate=1/s");
    g_autoptr(Trial) trial = TRIAL(words, "w.rate=1/s", "w.trace.header=true");
    expect_exactly(trial, NULL, "w.requests", 4);
    expect_exactly(trial, NULL, "cache.hit_ratio", 0.25);
}
