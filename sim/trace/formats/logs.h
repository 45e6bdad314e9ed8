/* Reads the formats whose fields are known in advance: the logs of web servers, load balancers and
 * caches. */
#pragma once

#include "trace/formats/fields.h"
#include "workload/trace_spec.h"

/* Each column's usual field, by name, and any second field that is part of the same value. */
typedef struct LogColumn {
    const char *field;
    const char *joined;
} LogColumn;

typedef struct LogFormat {
    RowReader *next_row;
    /* Whether a line can only be of this format. Optional. */
    bool (*recognizes)(Text line);
    /* The fields' names, ended by NULL; or NULL if the file names them. The first `derived` fields
     * are computed from the others, and cannot be chosen by number. */
    const char *const *names;
    size_t derived;
    bool is_http;
    LogColumn columns[TRACE_COLUMNS];
} LogFormat;

/* Returns NULL for a format that is not one of these logs. */
const LogFormat *log_format(TraceFormat format);

/* The index of the value's size, and the number of fields, in Twitter's cache traces. */
enum { TWITTER_VALUE_SIZE = 3, TWITTER_FIELDS = 7 };

/* The line that names a CloudFront log's fields begins with this. */
#define CLOUDFRONT_HEADER "#Fields:"
