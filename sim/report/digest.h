/* The prose around the table, which the terminal, Markdown and the page all show. */
#pragma once

#include "report/account/account.h"
#include "report/comparison.h"
#include "report/sheet.h"

#define ACCOUNT_HEADING "What happened in replication 1"

/* The account of the variants that have the same one. */
typedef struct Story {
    const char *names;
    const Moment *moments;
    size_t moment_count;
} Story;

/* Each list ends with NULL. All of it lives in the comparison's arena. */

/* For each run, its seed, length and replications; then how to read the table. */
const char *const *digest_method(const Comparison *comparison);
/* The first of those lines alone, for each run. */
const char *digest_describe_run(const Comparison *comparison, const RunRecord *run);

const char *const *digest_notes(const Comparison *comparison);
/* Without the details. Variants whose notes are alike share one. */
const char *const *digest_main_notes(const Comparison *comparison);

/* The first `max` different ones. `*untold` is the count of the variants after them. */
const Story *const *digest_stories(const Comparison *comparison, size_t max, size_t *untold);
