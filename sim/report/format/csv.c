#include "report/format/csv.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* The fewest digits that read back as the same number. */
static void print_exactly(double value, FILE *out)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(text, sizeof text, "%.15g", value);
    fputs(g_ascii_strtod(text, NULL) == value ? text : g_ascii_dtostr(text, sizeof text, value),
          out);
}

static void print_cell(const SheetCell *cell, FILE *out)
{
    if (cell->is_quantity) {
        if (isfinite(cell->value))
            print_exactly(cell->value, out);
        return;
    }
    /* A spreadsheet takes these for the start of a formula, even inside quotes. */
    const char first = cell->text[strspn(cell->text, " ")];
    g_autofree char *text =
        g_strconcat(first && strchr("=+-@", first) ? "'" : "", cell->text, NULL);
    if (strpbrk(text, "\",; "))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
}

void csv_print_rows(const Sheet *sheet, size_t first, FILE *out)
{
    for (size_t row = first; row < sheet->rows->len; row++) {
        for (size_t column = 0; !sheet_is_gap(sheet, row) && column < sheet_width(sheet);
             column++) {
            print_cell(sheet_cell(sheet, row, column), out);
            fputc(column + 1 < sheet_width(sheet) ? ',' : '\n', out);
        }
    }
}
