/* The formats whose fields are known beforehand: the logs of web servers, load balancers and
 * caches. */
#pragma once

#include "trace/fields.h"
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
    /* Of the fields, ended by NULL; or NULL if the file names them. The first `derived` of them
     * are worked out from the others, and have no numbers. */
    const char *const *names;
    size_t derived;
    bool is_http;
    LogColumn columns[TRACE_COLUMNS];
} LogFormat;

/* NULL for a format that is no such log. */
const LogFormat *log_format(TraceFormat format);

/* In a row of Twitter's. */
enum { TWITTER_VALUE_SIZE = 3, TWITTER_FIELDS = 7 };

/* The line that names a CloudFront log's fields begins with this. */
#define CLOUDFRONT_HEADER "#Fields:"
