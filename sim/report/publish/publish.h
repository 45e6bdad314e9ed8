/* The report as files: report.html, and each chart as SVG and PNG. */
#pragma once

#include "report/comparison.h"

#include <stdatomic.h>

typedef struct Report Report;

/* Reads all that it needs from the database, and writes nothing. */
Report *report_make(const VariantComparison *comparison);
void report_destroy(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_destroy)

/* Whether gnuplot is there to draw them. Without it, a report is the page alone. */
bool report_has_pictures(const Report *report);

/* A failure or an interrupt leaves `folder` as it was. Otherwise an earlier report's pictures there
 * are removed. Returns the files' names, the page's first and then the headline chart's, or NULL
 * with an error. */
GPtrArray *report_publish(const Report *report, const char *folder, const atomic_bool *interrupt,
                          GError **error);
