/* Records the working of an estimate, as lines in four steps: compute, sanity-check, compare with
 * the gate, and decide. */
#pragma once

#include "base/arena.h"
#include "base/units.h"

#include <stdbool.h>

typedef enum WorksheetStep {
    STEP_COMPUTE,
    STEP_CHECK,
    STEP_COMPARE,
    STEP_DECIDE,
    STEP_COUNT
} WorksheetStep;

extern const char *const STEP_NAMES[STEP_COUNT];

/* A figure with its working, or a sentence alone. */
typedef struct WorksheetLine {
    WorksheetStep step;
    const char *name; /* NULL for a sentence */
    Unit unit;
    double value;
    const char *text;
} WorksheetLine;

typedef struct Worksheet {
    Arena *arena;
    WorksheetStep step; /* that lines are added to */
    GArray *lines;
} Worksheet;

/* Adds a figure with the text that explains it, and returns `value`. */
double worksheet_figure(Worksheet *sheet, const char *name, Unit unit, double value,
                        const char *working, ...) G_GNUC_PRINTF(5, 6);
void worksheet_say(Worksheet *sheet, const char *sentence, ...) G_GNUC_PRINTF(2, 3);

/* These format quantities for the `%s` arguments of the two functions above. */
#define AS_BYTES(value) unit_format(UNIT_BYTES, (double)(value)).text
#define AS_COUNT(value) unit_format(UNIT_COUNT, (double)(value)).text
#define AS_FACTOR(value) unit_format(UNIT_FACTOR, value).text
#define AS_RATE(value) unit_format(UNIT_RATE, value).text
#define AS_SHARE(value) unit_format(UNIT_SHARE, value).text
#define AS_TIME(value) unit_format(UNIT_SECONDS, value).text

/* Whether `value` is at most `limit`, allowing for rounding error. */
static inline bool is_within(double value, double limit)
{
    return value <= limit * (1 + 1e-12);
}
