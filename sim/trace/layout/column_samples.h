/* Checks the columns that were chosen by name against a sample of the file's first values. */
#pragma once

#include "trace/layout/columns.h"

/* What the first rows of a file hold in one field. */
typedef struct FieldSample {
    size_t values;
    GHashTable *distinct; /* of those that are not absent; NULL until there is one */
    size_t repeats;
    bool counts_up; /* each is a whole number above the one before, as a row's number is */
    uint64_t last_number;
    bool are_operations;
    bool has_changes; /* one of those operations is a write or a delete */
    bool are_clocks;  /* as 12:00:00, without a day */
    bool are_urls;
    bool are_times;
    bool are_instants; /* dates, or times since 1970 */
    bool goes_back;    /* read as a time, a value is earlier than the one before */
    Time last_time;
} FieldSample;

void field_sample_add(FieldSample *sample, Text value, const TimeSpec *times,
                      const GArray *operations);
void field_sample_clear(FieldSample *sample);

/* Whether the key is an `id` field that hardly ever repeats, while an unused field does repeat. */
bool columns_id_is_ambiguous(const TraceSpec *spec, const GPtrArray *names,
                             const FieldSample *samples, const ColumnMap *map);

/* Uses a sample of each field to decide what the names leave open. Refuses a file that can be read
 * in two ways. */
bool columns_resolve(const TraceSpec *spec, const GPtrArray *names, const FieldSample *samples,
                     InputFile *input, ColumnMap *map);
