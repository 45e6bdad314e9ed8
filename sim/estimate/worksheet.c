#include "estimate/worksheet.h"

#include <assert.h>
#include <stdarg.h>

const char *const STEP_NAMES[STEP_COUNT] = {"Compute", "Sanity-check", "Compare with the gate",
                                            "Decide"};

double worksheet_figure(Worksheet *sheet, const char *name, Unit unit, double value,
                        const char *working, ...)
{
    assert(name && sheet->step < STEP_COUNT);
    va_list arguments;
    va_start(arguments, working);
    const WorksheetLine line = {sheet->step, name, unit, value,
                                arena_adopt(sheet->arena, g_strdup_vprintf(working, arguments))};
    va_end(arguments);
    g_array_append_vals(sheet->lines, &line, 1);
    return value;
}

void worksheet_say(Worksheet *sheet, const char *sentence, ...)
{
    va_list arguments;
    va_start(arguments, sentence);
    const WorksheetLine line = {
        .step = sheet->step,
        .text = arena_adopt(sheet->arena, g_strdup_vprintf(sentence, arguments))};
    va_end(arguments);
    g_array_append_vals(sheet->lines, &line, 1);
}
