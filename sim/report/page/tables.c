#include "report/page/tables.h"

#include "report/format/text.h"
#include "report/page/html.h"

#include <assert.h>

/* Widths are in characters. A cell wraps between words, so its longest word decides its column's.
 * report.css sets the type so that TABLE_WIDTH fits on A4 and on Letter. */
enum { TABLE_WIDTH = 112, COLUMN_GAP = 1, SPARKLINE_WIDTH = 9, LONGEST_UNBROKEN_WORD = 50 };

enum { LOWEST_BAR = 0x2581, BAR_LEVELS = 8 }; /* ▁ to █ */

static bool is_sparkline(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_utf8_get_char(at) < LOWEST_BAR || g_utf8_get_char(at) >= LOWEST_BAR + BAR_LEVELS)
            return false;
    return *text != '\0';
}

static size_t min_width(const char *text)
{
    if (is_sparkline(text))
        return SPARKLINE_WIDTH;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t width = 0;
    for (char **word = words; *word; word++)
        width = MAX(width, text_width(*word));
    return MIN(width, LONGEST_UNBROKEN_WORD);
}

static size_t column_width(const Sheet *sheet, size_t column)
{
    size_t width = 0;
    for (size_t row = 0; row < sheet->rows->len; row++) {
        const size_t own = min_width(sheet_cell(sheet, row, column)->text);
        width = MAX(width, own);
    }
    return width + COLUMN_GAP;
}

/* How many of `columns` fit beside the sheet's first; at least one. */
static size_t count_fitting(const Sheet *sheet, const size_t *columns, size_t count)
{
    size_t width = column_width(sheet, 0);
    for (size_t i = 0; i < count; i++) {
        width += column_width(sheet, columns[i]);
        if (width > TABLE_WIDTH)
            return MAX(i, 1);
    }
    return count;
}

/* As a drawing, which unlike its characters can shrink with the column. */
static void append_sparkline(GString *html, const char *text)
{
    html_append(html,
                "<svg class=\"sparkline\" aria-hidden=\"true\" preserveAspectRatio=\"none\" "
                "viewBox=\"0 0 %ld %d\"><path d=\"M0 %d",
                g_utf8_strlen(text, -1), BAR_LEVELS, BAR_LEVELS);
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        html_append(html, "V%uh1", BAR_LEVELS - 1 - (g_utf8_get_char(at) - LOWEST_BAR));
    html_append(html, "V%d\"/></svg>", BAR_LEVELS);
}

/* Each word has an element, as a browser would otherwise break it at a hyphen or a slash. */
static void append_words(GString *html, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++)
        html_append(html, "%s<span>%s</span>", word == words ? "" : " ", *word);
}

static void append_cell(GString *html, const Sheet *sheet, size_t row, size_t column,
                        const Glossary *glossary)
{
    static const char *const tones[] = {"plain", "strong", "faint", "good", "bad", "doubt"};
    const SheetCell *cell = sheet_cell(sheet, row, column);
    const bool is_heading = row == 0 || column == 0;
    const char *tag = is_heading ? "th" : "td";
    const bool must_break = min_width(cell->text) == LONGEST_UNBROKEN_WORD;
    html_append(html, "<%s class=\"%s%s%s\">", tag, tones[cell->tone],
                cell->text[0] == ' ' ? " indented" : "", must_break ? " long" : "");

    g_autoptr(GString) explained = g_string_new(NULL);
    if (is_heading)
        glossary_append_text(explained, glossary, cell->text);
    if (strchr(explained->str, '<'))
        g_string_append(html, explained->str);
    else if (!is_heading && is_sparkline(cell->text))
        append_sparkline(html, cell->text);
    else
        append_words(html, cell->text);
    html_append(html, "</%s>", tag);
}

static void append_table(GString *html, const Sheet *sheet, const size_t *columns, size_t count,
                         const Glossary *glossary)
{
    g_string_append(html, "<div class=\"scrolls\"><table><thead>\n");
    for (size_t row = 0; row < sheet->rows->len; row++) {
        if (sheet_is_gap(sheet, row))
            continue;
        g_string_append(html,
                        row > 0 && sheet_is_gap(sheet, row - 1) ? "<tr class=\"apart\">" : "<tr>");
        append_cell(html, sheet, row, 0, glossary);
        for (size_t i = 0; i < count; i++)
            append_cell(html, sheet, row, columns[i], glossary);
        g_string_append(html, row == 0 ? "</tr></thead><tbody>\n" : "</tr>\n");
    }
    g_string_append(html, "</tbody></table></div>\n");
}

static void append_tables(GString *html, const Sheet *sheet, const size_t *columns, size_t count,
                          const Glossary *glossary)
{
    for (size_t done = 0; done < count;) {
        const size_t fitting = count_fitting(sheet, columns + done, count - done);
        /* The tables share the columns evenly, so that the last is not left with one. */
        const size_t tables = (count - done + fitting - 1) / fitting;
        const size_t share = (count - done + tables - 1) / tables;
        append_table(html, sheet, columns + done, share, glossary);
        done += share;
    }
}

/* All but the first. */
static size_t *list_columns(const Sheet *sheet)
{
    size_t *columns = g_new0(size_t, sheet_width(sheet));
    for (size_t i = 0; i < sheet_width(sheet); i++)
        columns[i] = i + 1;
    return columns;
}

void tables_append(GString *html, const Sheet *sheet, const Glossary *glossary)
{
    g_autofree size_t *columns = list_columns(sheet);
    append_tables(html, sheet, columns, sheet_width(sheet) - 1, glossary);
}

static int rank_of(const VariantComparison *comparison, size_t column)
{
    static const int ranks[] = {
        [VERDICT_PASS] = 1, [VERDICT_UNCLEAR] = 2, [VERDICT_NONE] = 3, [VERDICT_FAIL] = 4};
    const size_t index = column - 1;
    return index == comparison->baseline ? 0 : ranks[comparison->columns[index].variant->verdict];
}

static int by_rank(gconstpointer a, gconstpointer b, gpointer comparison)
{
    return rank_of(comparison, *(const size_t *)a) - rank_of(comparison, *(const size_t *)b);
}

void tables_append_variants(GString *html, const Sheet *sheet, const VariantComparison *comparison,
                            const Glossary *glossary)
{
    const size_t count = comparison->column_count;
    assert(sheet_width(sheet) == count + 1);
    g_autofree size_t *columns = list_columns(sheet);
    /* The sort is stable, so variants of one verdict keep the scenario's order. */
    if (count_fitting(sheet, columns, count) < count)
        g_qsort_with_data(columns, (int)count, sizeof *columns, by_rank, (gpointer)comparison);
    append_tables(html, sheet, columns, count, glossary);
}
