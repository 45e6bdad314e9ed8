#include "report/format/sheet.h"

#include "base/words.h"
#include "report/format/csv.h"
#include "report/format/json.h"
#include "report/format/markdown.h"
#include "report/format/terminal.h"

#include <math.h>
#include <stdarg.h>

static void clear_cell(gpointer cell)
{
    g_free(((SheetCell *)cell)->text);
}

Sheet *sheet_create(const char *const *headings)
{
    Sheet *sheet = g_new(Sheet, 1);
    sheet->rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    sheet_row(sheet);
    for (; *headings; headings++) {
        sheet_text(sheet, "%s", *headings);
        sheet_tone(sheet, TONE_STRONG);
    }
    return sheet;
}

void sheet_destroy(Sheet *sheet)
{
    g_ptr_array_unref(sheet->rows);
    g_free(sheet);
}

void sheet_row(Sheet *sheet)
{
    GArray *row = g_array_new(FALSE, FALSE, sizeof(SheetCell));
    g_array_set_clear_func(row, clear_cell);
    g_ptr_array_add(sheet->rows, row);
}

static GArray *last_row(const Sheet *sheet)
{
    return sheet->rows->pdata[sheet->rows->len - 1];
}

void sheet_text(Sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_vals(last_row(sheet), &(SheetCell){.text = words_printable(raw)}, 1);
}

void sheet_quantity(Sheet *sheet, Unit unit, double value)
{
    const SheetCell cell = {g_strdup(unit_format(unit, value).text), true, unit, value, TONE_PLAIN};
    g_array_append_vals(last_row(sheet), &cell, 1);
}

void sheet_tone(Sheet *sheet, Tone tone)
{
    GArray *row = last_row(sheet);
    g_array_index(row, SheetCell, row->len - 1).tone = tone;
}

size_t sheet_width(const Sheet *sheet)
{
    return ((const GArray *)sheet->rows->pdata[0])->len;
}

const SheetCell *sheet_cell(const Sheet *sheet, size_t row, size_t column)
{
    static char nothing[] = "";
    static const SheetCell empty = {.text = nothing};
    const GArray *cells = sheet->rows->pdata[row];
    return column < cells->len ? &g_array_index(cells, SheetCell, column) : &empty;
}

bool sheet_is_gap(const Sheet *sheet, size_t row)
{
    return ((const GArray *)sheet->rows->pdata[row])->len == 0;
}

static json_t *cell_as_json(const SheetCell *cell)
{
    if (!cell->is_quantity)
        return json_string(cell->text);
    const bool is_whole =
        cell->unit == UNIT_COUNT && cell->value == round(cell->value) && fabs(cell->value) < 0x1p53;
    return is_whole ? json_integer((json_int_t)cell->value) : json_from_number(cell->value);
}

json_t *sheet_as_json(const Sheet *sheet)
{
    json_t *rows = json_array();
    for (size_t row = 1; row < sheet->rows->len; row++) {
        if (sheet_is_gap(sheet, row))
            continue;
        json_t *object = json_object();
        for (size_t column = 0; column < sheet_width(sheet); column++)
            json_object_set_new(object, sheet_cell(sheet, 0, column)->text,
                                cell_as_json(sheet_cell(sheet, row, column)));
        json_array_append_new(rows, object);
    }
    return rows;
}

void sheet_print(const Sheet *sheet, Format format, FILE *out)
{
    if (format == FORMAT_JSON)
        json_print(sheet_as_json(sheet), out);
    else if (format == FORMAT_CSV)
        csv_print_rows(sheet, 0, out);
    else if (format == FORMAT_MARKDOWN)
        markdown_print_sheet(sheet, out);
    else
        terminal_print_sheet(sheet, out);
}
