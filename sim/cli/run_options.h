/* The options that `run`, `solve` and `rerun` share. */
#pragma once

#include "cli/output.h"

typedef struct RunOptions {
    char **assignments;
    char **variants;
    OutputOptions output;
    char *jobs_text;
    gboolean is_forced;

    unsigned jobs; /* from run_options_read */
} RunOptions;

/* SCENARIO_OPTIONS select what is run, and RUN_OPTIONS control how. */
#define SCENARIO_OPTIONS(options)                                                                  \
    OPTION_SET(&(options).assignments), OPTION_VARIANT(&(options).variants)
#define RUN_OPTIONS(options)                                                                       \
    OPTION_TEXT("jobs", &(options).jobs_text, "Replications at once (one a core)", "N"),           \
        OPTION_FLAG("force", &(options).is_forced, "Run it however large it is"),                  \
        OUTPUT_OPTIONS((options).output)

/* False after it has reported a problem. */
bool run_options_read(RunOptions *options);

void run_options_clear(RunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)
