/* Trace files in the scratch folder, and scenarios that play them. */
#pragma once

#include "support/trial.h"

#include <string.h>

/* Writes the file, and returns a scenario, for the caller to g_free, in which the workload `w`
 * plays it into an instant `cache` in front of an instant `db`. `settings` are more of `trace`. */
char *recording_scenario(const char *bytes, size_t length, const char *settings);

/* The same for a file that exists. */
char *recording_scenario_at(const char *path, const char *settings);

/* The same for text. */
#define RECORDING(text, settings) recording_scenario(text, strlen(text), settings)

/* Each row of the scenario's trace as "offset key operation size|", with a key that was text shown
 * as "text". For the caller to g_free. */
char *recording_rows(const char *text);

/* Each writes `file`, and reads it with these settings. */
void expect_rows(const char *file, const char *settings, const char *expected);
void expect_trace_problem(const char *file, const char *settings, const char *expected);
/* A note of the run must hold `expected`. */
void expect_described(const char *file, const char *settings, const char *expected);
