/* What a file's first values say of the columns that its names have given. */
#pragma once

#include "trace/columns.h"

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
