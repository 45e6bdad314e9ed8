#include "support/recording.h"

/* Two times, and the nanoseconds between them. */
static void expect_gap(const char *first, const char *second, const char *settings, const char *gap)
{
    g_autofree char *file = g_strdup_printf("time\tkey\n%s\t1\n%s\t1\n", first, second);
    g_autofree char *rows = g_strdup_printf("0 1 r 0|%s 1 r 0|", gap);
    expect_rows(file, settings, rows);
}

Test(trace_times, every_spelling_of_an_instant_is_the_same)
{
    static const char *const spellings[] = {
        "2024-05-01T13:01:00Z",
        "2024-05-01t13:01:00z",
        "2024-05-01 13:01",
        "2024-05-01 15:01:00.000 +0200",
        "2024/5/1 13:01:00",
        "2024-05-01 1:01 PM",
        "01/May/2024:06:01:00 -0700",
        "01.05.2024 13:01:00",
        "1 MAY 2024 13:01:00",
        "May 1, 2024 @ 13:01:00.000",
        "Wed, 01 May 2024 13:01:00 GMT",
        "20240501130100",
        "1714568460",
        "1714568460000",
        "1714568460000000",
        "1714568460000000000",
        "133590420600000000",
        "638501652600000000",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        expect_gap("2024-05-01T13:00:00Z", spellings[i], "", "60000000000");
    expect_rows("date,time,key\n2024-05-01,23:59:59,1\n2024-05-02,00:00:00,1\n", "",
                "0 1 r 0|1000000000 1 r 0|");
}

Test(trace_times, any_time_is_a_unit)
{
    expect_gap("133500000000000000", "133500000010000000", "time_unit: 100ns", "1000000000");
    expect_gap("45413.50000", "45414.50000", "time_unit: 1d", "86400000000000");
    expect_gap("0", "59000", "time_unit: ms", "59000000000");
    expect_gap("0", "3", "time_unit: 15min", "2700000000000");
    expect_rows("msec,key\n1714564800.000,1\n1714564801.000,1\n", "columns: {time: msec}",
                "0 1 r 0|1000000000 1 r 0|");
    expect_rows("Time (ms),key\n0,1\n59000,1\n", "", "0 1 r 0|59000000000 1 r 0|");
    expect_described("time,key\n1714568460000,a\n", "", "(in milliseconds since 1970)");
}

Test(trace_times, numbers_that_could_be_in_another_unit_need_theirs)
{
    expect_trace_problem("time,key\n45413.50000,a\n45413.75000,a\n45414.50000,a\n", "",
                         "set 'time_unit' to s or d");
    expect_trace_problem("time,key\n0,a\n250,a\n1000,a\n59000,a\n", "", "set 'time_unit' to s, ms");
    expect_gap("0", "59000", "time_unit: s", "59000000000000");
    expect_gap("1714568460", "1714668460", "", "100000000000000");
}

Test(trace_times, a_format_reads_what_is_otherwise_ambiguous)
{
    expect_gap("01/02/2024 10:00:00", "02/02/2024 10:00:00.5", "time_format: '%d/%m/%Y %T.%f'",
               "86400500000000");
    expect_gap("20240303095959", "20240303100000", "time_format: '%Y%m%d%H%M%S'", "1000000000");
    expect_trace_problem("time,key\n30/02/2024,a\n", "time_format: '%d/%m/%Y'", "not a day");
    expect_trace_problem("time,key\n2024-02-01,a\n", "time_format: '%d/%m/%Y'", "does not fit");
    expect_trace_problem("time,key\n23:59:59,a\n00:00:00,a\n", "time_format: '%T'", "has no year");
}

Test(trace_times, an_hour_that_comes_twice_needs_a_zone)
{
    static const char file[] = "time,key\n2024-10-27 02:30:00,1\n2024-10-27 02:59:59,2\n"
                               "2024-10-27 02:00:00,3\n2024-10-27 02:30:00,4\n";
    expect_trace_problem(file, "", "trace:4:1: '2024-10-27 02:00:00' repeats an hour");
    expect_trace_problem(file, "skip_bad_rows: true", "set 'time_zone'");
    expect_rows(file, "time_zone: Europe/Berlin",
                "0 1 r 0|1799000000000 2 r 0|1800000000000 3 r 0|3600000000000 4 r 0|");
    expect_gap("2024-03-10 01:59:59", "2024-03-10 03:00:00", "time_zone: America/New_York",
               "1000000000");
    expect_trace_problem("time,key\n1,a\n", "time_zone: UTC", "'time_zone' has no meaning");
    expect_trace_problem("time,key\n2024-10-27,a\n", "time_unit: ms", "'time_unit' has no meaning");
    expect_trace_problem(file, "time_zone: Europe/Berlim", "no time zone that this system knows");
}

Test(trace_times, dates_without_seconds_last_a_minute_each)
{
    g_autofree char *scenario = RECORDING("time,key\n2024-05-01 12:00,a\n2024-05-01 12:01,a\n", "");
    g_autoptr(Trial) trial = TRIAL(scenario);
    expect_exactly(trial, NULL, "w.rate", 1.0 / 60);
}

Test(trace_times, dates_in_digits_are_not_seconds)
{
    static const char *const files[] = {
        "time,key\n2024050123,a\n2024050200,a\n", "date,key\n20240501,a\n20240502,a\n",
        "date,key\n1052024,a\n2052024,a\n",       "date,key\n240531,a\n240601,a\n",
        "time,key\n120059,a\n120100,a\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        expect_trace_problem(files[i], "", "in digits; set 'time_unit' to s, or 'time_format'");
    expect_gap("2024050123", "2024050200", "time_format: '%Y%m%d%H'", "3600000000000");
    expect_gap("20240501", "20240502", "time_unit: s", "1000000000");
    expect_gap("20240501", "20240540", "", "39000000000");
    expect_gap("120059", "120160", "", "101000000000");
    expect_rows("date,time,key\n20240501,235959,1\n20240502,000000,1\n", "",
                "0 1 r 0|1000000000 1 r 0|");
    expect_rows("date,time,key\n01/05/2024,23:59:59,1\n02/05/2024,00:00:00,1\n",
                "time_format: '%d/%m/%Y %T'", "0 1 r 0|1000000000 1 r 0|");
    expect_trace_problem("date,time,key\n20240501,11000,1\n", "", "could be the time of arrival");
    expect_trace_problem("time,key\n20240501 11000,1\n", "", "is not a time");
}

Test(trace_times, the_last_row_lasts_one_step_of_its_format_or_unit)
{
    static const char *const cases[][2] = {
        {"time,key\n2024050100,a\n2024050101,a\n", "time_format: '%Y%m%d%H'"},
        {"time_hours,key\n0,a\n1,a\n", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *scenario = RECORDING(cases[i][0], cases[i][1]);
        g_autoptr(Trial) trial = TRIAL(scenario);
        expect_exactly(trial, NULL, "w.rate", 1.0 / 3600);
    }
}
