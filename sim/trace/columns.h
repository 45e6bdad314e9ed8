/* Which field of a row is which column, going by the fields' names and first values. */
#pragma once

#include "trace/logs.h"
#include "trace/times.h"

typedef struct ColumnMap {
    int field[TRACE_COLUMNS];  /* from 0, or NO_FIELD */
    int joined[TRACE_COLUMNS]; /* a second field that is part of the same value, or NO_FIELD */
    int found;                 /* how many columns have a field */
    const char *missing;       /* a column that was asked for and is not there, or NULL */
    const char *twice;         /* a name that two fields have, or NULL */
} ColumnMap;

/* `log` gives the usual fields of such a format, and is NULL for a file with names of its own. */
ColumnMap columns_match(const TraceSpec *spec, const LogFormat *log, const GPtrArray *names);

/* Whether the scenario gives columns, and all of them by number. */
bool columns_are_numbered(const TraceSpec *spec);

/* Whether those that the scenario does not give are looked for by their usual names. */
bool columns_are_searched(const TraceSpec *spec);

/* Whether a name is one of the usual ones for this column. */
bool column_is_usually_called(TraceColumn column, const char *name);

/* In lower case, with an underscore before each word: "@Time (ms)" and "timeMs" are "_time_ms".
 * For the caller to g_free. */
char *column_normalize(const char *name);

/* The time that a word such as `ms` or `hours` stands for, or 0. */
Time column_word_unit(const char *word);

/* The unit that ends a name such as `time_ms` or `Duration (s)`, or 0. */
Time column_named_unit(const char *name);

/* What the first rows of a file hold in one field. */
typedef struct FieldSample {
    size_t values;
    GHashTable *distinct; /* of those that are not absent; NULL until there is one */
    size_t repeats;
    bool counts_up; /* each is a whole number above the one before, as a row's number is */
    uint64_t last_number;
    bool are_operations;
    bool has_changes; /* among those */
    bool are_clocks;  /* as 12:00:00, without a day */
    bool are_urls;
    bool are_times;
    bool are_instants; /* dates, or times since 1970 */
    bool goes_back;    /* as a time */
    Time last_time;
} FieldSample;

void field_sample_add(FieldSample *sample, Text value, const TimeSpec *times,
                      const GArray *operations);
void field_sample_clear(FieldSample *sample);

/* Whether the key was taken from an `id` that hardly repeats, while a field that is left does. */
bool columns_doubt_id(const TraceSpec *spec, const GPtrArray *names, const FieldSample *samples,
                      const ColumnMap *map);

/* Settles what the names have left open, from a sample of each field, and refuses a file that can
 * be read in two ways. */
bool columns_settle(const TraceSpec *spec, const GPtrArray *names, const FieldSample *samples,
                    Input *input, ColumnMap *map);

/* The names of the fields that no column uses, quoted and in a list, for the caller to g_free.
 * NULL if there are none. */
char *columns_list_unused(const ColumnMap *map, const LogFormat *log, const GPtrArray *names);
