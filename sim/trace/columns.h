/* Which field of a row is which column, going by the fields' names. */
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

/* How a field's name fits a usual one, from the best way to the worst. The last part of a path such
 * as `request.uri` counts, but `user.id` is no key. */
typedef enum NameFit { FIT_WHOLE, FIT_WITH_UNIT, FIT_IN_PATH, FIT_AS_ID, FIT_NONE } NameFit;

NameFit column_name_fit(TraceColumn column, const char *name);

/* Whatever their letter case. */
bool column_names_match(const char *written, const char *wanted);

bool columns_use_field(const ColumnMap *map, int field);

/* In lower case, with an underscore before each word: "@Time (ms)" and "timeMs" are "_time_ms".
 * For the caller to g_free. */
char *column_normalize(const char *name);

/* The time that a word such as `ms` or `hours` stands for, or 0. */
Time column_word_unit(const char *word);

/* The unit that ends a name such as `time_ms` or `Duration (s)`, or 0. */
Time column_named_unit(const char *name);

/* The names of the fields that no column uses, quoted and in a list, for the caller to g_free.
 * NULL if there are none. */
char *columns_list_unused(const ColumnMap *map, const LogFormat *log, const GPtrArray *names);
