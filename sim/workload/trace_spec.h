/* A workload's `trace`: its settings, what is known of the file before a run, and the way to its
 * rows. The simulation does no I/O, so whoever reads the scenario supplies the last two. */
#pragma once

#include "engine/time.h"
#include "keys/key_list.h"
#include "schema/setting.h"

typedef enum TraceFormat {
    TRACE_AUTO,
    TRACE_CSV,
    TRACE_KEYS,
    TRACE_JSON_LINES,
    TRACE_ACCESS_LOG,
    TRACE_ALB,
    TRACE_CLOUDFRONT,
    TRACE_REDIS_MONITOR,
    TRACE_TWITTER,
    TRACE_ORACLE,
} TraceFormat;
extern const char *const TRACE_FORMATS[]; /* their names, ended by NULL */

typedef enum Header { HEADER_AUTO, HEADER_PRESENT, HEADER_ABSENT } Header;

/* Which sets are a client's fills of the cache, and not writes to the store. */
typedef enum FillRule { FILLS_AUTO, FILLS_AFTER_READ, FILLS_NONE } FillRule;

typedef enum TraceColumn {
    COLUMN_TIME,
    COLUMN_KEY,
    COLUMN_OPERATION,
    COLUMN_SIZE,
    COLUMN_COUNT,
    COLUMN_TTL,
    COLUMN_SOURCE,
    COLUMN_DURATION,
    TRACE_COLUMNS
} TraceColumn;
extern const Setting COLUMN_SETTINGS[]; /* by TraceColumn */

/* The Operations, and then one for rows that are not played. */
enum { TRACE_OPERATIONS = 3, OPERATION_SKIP = TRACE_OPERATIONS };

/* What a row of a cache server's log tells, beyond its operation. */
typedef enum RowRole {
    ROLE_NONE,
    ROLE_MISS,       /* a read that found nothing */
    ROLE_STORE,      /* a write that stores a whole value, as a fill does */
    ROLE_STORE_PART, /* one that adds to a value and keeps its TTL; a fill may take several */
    ROLE_EXPIRE,     /* no request; it only gives the key a TTL */
    ROLE_INVALIDATE, /* a delete at the cache, which is played as the write that caused it */
} RowRole;

/* But for `count`, a value that the file lacks is 0. */
typedef struct TraceRow {
    Time time; /* as in the file */
    uint64_t key;
    uint32_t size;
    uint32_t count;     /* of requests, at least 1 */
    uint32_t source;    /* a hash of its name */
    float ttl;          /* as in a Request */
    float service_time; /* likewise */
    uint8_t operation;
    uint8_t role;
    bool renews_ttl; /* as in a Request */
} TraceRow;

/* The rows so far that are not played as they stand. */
typedef struct TraceOmissions {
    uint64_t empty_records; /* of size 0, in a binary file */
    uint64_t not_requests;
    uint64_t bad_rows;
    char *first_bad_row; /* its problem */
    uint64_t fills;
    uint64_t invalidations;
    uint64_t lone_expiries;   /* with no recent request for the key to carry their TTL */
    uint64_t doubtful_writes; /* they would be fills if the server had evicted the key */
} TraceOmissions;

typedef struct TraceBlock {
    const TraceRow *rows; /* in time order, and valid until the next read */
    size_t count;         /* 0 at the end, and after a problem */
    const char *problem;  /* "file:line:column: cause; remedy", or NULL */
    const TraceOmissions *omissions;
} TraceBlock;

typedef struct TraceSpec TraceSpec;
typedef struct TraceStream TraceStream;

typedef struct TraceSource {
    TraceStream *(*open)(const TraceSpec *spec);
    TraceBlock (*read)(TraceStream *stream);
    void (*close)(void *stream);
} TraceSource;

typedef struct TraceSurvey {
    TraceFormat format;
    bool has[TRACE_COLUMNS];
    bool has_numeric_times;
    bool has_local_dates;    /* with no zone of their own */
    bool lacks_key;          /* it was refused, as no column is known to be the key */
    const char *description; /* of the format, columns and units that were taken and left */
    const char *omissions;   /* sentences on them, or NULL; only if the whole file was read */
    Time first;
    Time tick; /* the step that its times are written in, or that its counts are of */
    /* Estimates, if only part of the file was read. One without times is always read whole. */
    Time last;
    uint64_t requests;
    double changing_share;
} TraceSurvey;

/* How a file writes its times. Each member is 0 unless it was given. */
typedef struct TimeSpec {
    Time unit;
    const char *format;
    const char *zone;
} TimeSpec;

struct TraceSpec {
    const char *file; /* NULL without a trace */
    TraceFormat format;
    const char *columns[TRACE_COLUMNS]; /* each a name, a number, "none" or NULL */
    Header header;
    const char *delimiter;
    TimeSpec times;
    Time duration_unit;
    const Value *operations[OPERATION_SKIP + 1];
    FillRule fills;
    bool skip_bad_rows;
    uint64_t reorder;
    double speed;
    Time spread;

    bool draws_sources; /* the workload has `sources` of its own */

    /* Worked out from the file: */
    const char *path;
    const TraceSource *source;
    TraceSurvey survey;
    const KeyList *keys; /* only where a tier needs them */
};

extern const Setting TRACE_SETTINGS[];

/* Reads TRACE_SETTINGS, as the row's `group`, into a TraceSpec. */
extern const SettingType TYPE_TRACE;

extern const SettingType TYPE_TIME_UNIT; /* a Time, which may be written as `ms` for 1ms */
extern const SettingType TYPE_TIME_ZONE; /* text that names one */

/* The rows for a `TimeSpec times` in `Spec`. */
#define TIME_SETTINGS(Spec)                                                                        \
    {SETTING(Spec, times.unit, "time_unit", TYPE_TIME_UNIT), .traits = SETTING_POSITIVE,           \
     .help = "The unit of times that are numbers, such as `ms`, `100ns` or `1d`. Without it, "     \
             "the unit that the column's name or the size of the numbers shows, or seconds."},     \
        {SETTING(Spec, times.format, "time_format", TYPE_TEXT),                                    \
         .help = "How dates are written, as strptime has it: `\"%d/%m/%Y %H:%M:%S\"`."},           \
    {                                                                                              \
        SETTING(Spec, times.zone, "time_zone", TYPE_TIME_ZONE),                                    \
            .help = "The zone of dates that name none, such as `Europe/Berlin`. Without it, UTC."  \
    }

/* Refuses the settings in `map` that have no meaning for what the survey has found. */
bool trace_check_settings(Reader *reader, const Value *map, const TraceSpec *spec);

/* Sentences on what is not played as it stands, for the caller to g_free; NULL if there is none. */
char *trace_omissions_describe(const TraceOmissions *omissions);

/* When a time of the file comes in the simulation. */
static inline Time trace_offset(const TraceSpec *spec, Time time)
{
    const Time offset = time - spec->survey.first;
    return spec->speed == 1 ? offset : time_round((double)offset / spec->speed);
}

/* How long it takes to play, in whole microseconds. `rate` is for a file without times. */
Time trace_length(const TraceSpec *spec, double rate);

/* The mean number of requests in each step of its times. Above 2, rounding makes herds of them. */
double trace_requests_per_tick(const TraceSurvey *survey);
