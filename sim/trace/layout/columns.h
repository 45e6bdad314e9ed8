/* Maps the fields of a file to the columns of a trace (time, key, operation and so on) by name. */
#pragma once

#include "trace/formats/logs.h"
#include "trace/time/times.h"

typedef struct ColumnMap {
    int field[TRACE_COLUMNS];  /* from 0, or NO_FIELD */
    int joined[TRACE_COLUMNS]; /* a second field that is part of the same value, or NO_FIELD */
    int found;                 /* how many columns have a field */
    const char *missing;       /* a column that was asked for and is not there, or NULL */
    const char *duplicate;     /* a name that two fields both have, or NULL */
} ColumnMap;

/* `log` gives the usual fields of such a format, and is NULL for a file with names of its own. */
ColumnMap columns_match(const TraceSpec *spec, const LogFormat *log, const GPtrArray *names);

/* Whether the scenario gives columns, and all of them by number. */
bool columns_are_numbered(const TraceSpec *spec);

/* Whether the columns that the scenario does not give are looked for by their usual names. */
bool columns_are_searched(const TraceSpec *spec);

/* How well a field's name matches a usual name, from best to worst. The last part of a path such as
 * `request.uri` can match, but `user.id` is not taken for a key. */
typedef enum NameMatch {
    NAME_MATCH_WHOLE,
    NAME_MATCH_WITH_UNIT,
    NAME_MATCH_IN_PATH,
    NAME_MATCH_AS_ID,
    NAME_MATCH_NONE
} NameMatch;

NameMatch column_name_match_kind(TraceColumn column, const char *name);

/* Compares names, ignoring their case. */
bool column_names_match(const char *written, const char *wanted);

bool columns_use_field(const ColumnMap *map, int field);

/* Returns the name in lower case with an underscore before each word, so that "@Time (ms)" and
 * "timeMs" both become "_time_ms". The caller must g_free it. */
char *column_normalize(const char *name);

/* The time that a word such as `ms` or `hours` stands for, or 0. */
Time column_word_unit(const char *word);

/* The unit that ends a name such as `time_ms` or `Duration (s)`, or 0. */
Time column_named_unit(const char *name);

/* The names of the fields that no column uses, quoted and in a list, for the caller to g_free.
 * NULL if there are none. */
char *columns_list_unused(const ColumnMap *map, const LogFormat *log, const GPtrArray *names);
