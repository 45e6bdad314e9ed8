/* The fuzz targets of readers.h that read users' data files. The first byte of an input picks the
 * settings, and the rest is the file. */
#pragma once

#include <glib.h>

void fuzz_trace(const char *bytes, size_t length);
void fuzz_access_log(const char *bytes, size_t length);
void fuzz_alb(const char *bytes, size_t length);
void fuzz_cloudfront(const char *bytes, size_t length);
void fuzz_json_lines(const char *bytes, size_t length);
void fuzz_redis_monitor(const char *bytes, size_t length);
void fuzz_rate_curve(const char *bytes, size_t length);
void fuzz_gzip(const char *bytes, size_t length);

void add_traces(GPtrArray *seeds);
void add_access_logs(GPtrArray *seeds);
void add_alb_logs(GPtrArray *seeds);
void add_cloudfront_logs(GPtrArray *seeds);
void add_json_lines(GPtrArray *seeds);
void add_redis_monitors(GPtrArray *seeds);
void add_rate_curves(GPtrArray *seeds);
void add_gzip_texts(GPtrArray *seeds);
