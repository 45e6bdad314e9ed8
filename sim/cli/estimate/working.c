#include "cli/estimate/working.h"

#include "report/format/json.h"
#include "report/format/prose.h"

#include <math.h>

static const WorksheetLine *line_at(const Worksheet *sheet, guint index)
{
    return &g_array_index(sheet->lines, WorksheetLine, index);
}

static const char *line_text(const Worksheet *sheet, const WorksheetLine *line)
{
    if (!line->name)
        return line->text;
    g_autofree char *name = g_strdelimit(g_strdup(line->name), "_", ' ');
    return arena_printf(sheet->arena, "%s: %s (%s)", name,
                        unit_format(line->unit, line->value).text, line->text);
}

static void print_prose(const Topic *topic, const Worksheet *sheet, Format format)
{
    prose_print(
        format, stdout,
        arena_printf(sheet->arena, "%s These figures come from formulas.%s", topic->summary,
                     topic->draft ? " --scenario prints a simulation that tests them." : ""));
    for (guint i = 0; i < sheet->lines->len; i++) {
        const WorksheetLine *line = line_at(sheet, i);
        if (i == 0 || line->step != line[-1].step)
            prose_print_heading(
                format, stdout,
                arena_printf(sheet->arena, "%d. %s", (int)line->step + 1, STEP_NAMES[line->step]));
        prose_print_item(format, stdout, line_text(sheet, line));
    }
}

static void print_json(const Topic *topic, const Worksheet *sheet)
{
    json_t *figures = json_object();
    json_t *steps = json_array();
    for (size_t step = 0; step < STEP_COUNT; step++)
        json_array_append_new(steps, json_pack("{ss s[]}", "step", STEP_NAMES[step], "lines"));
    for (guint i = 0; i < sheet->lines->len; i++) {
        const WorksheetLine *line = line_at(sheet, i);
        if (line->name)
            json_object_set_new(figures, line->name, json_from_number(line->value));
        json_array_append_new(json_object_get(json_array_get(steps, line->step), "lines"),
                              json_string(line_text(sheet, line)));
    }
    json_print(json_pack("{ss so so}", "topic", topic->name, "figures", figures, "steps", steps),
               stdout);
}

static void print_csv(const Worksheet *sheet)
{
    g_autoptr(Sheet) table =
        sheet_create((const char *const[]){"step", "figure", "value", "unit", "text", NULL});
    for (guint i = 0; i < sheet->lines->len; i++) {
        const WorksheetLine *line = line_at(sheet, i);
        sheet_row(table);
        sheet_text(table, "%s", STEP_NAMES[line->step]);
        sheet_text(table, "%s", line->name ? line->name : "");
        sheet_quantity(table, line->unit, line->name ? line->value : NAN);
        sheet_text(table, "%s", line->name ? unit_name(line->unit) : "");
        sheet_text(table, "%s", line->text);
    }
    sheet_print(table, FORMAT_CSV, stdout);
}

void print_worksheet(const Topic *topic, const Worksheet *sheet, Format format)
{
    if (format == FORMAT_JSON)
        print_json(topic, sheet);
    else if (format == FORMAT_CSV)
        print_csv(sheet);
    else
        print_prose(topic, sheet, format);
}
