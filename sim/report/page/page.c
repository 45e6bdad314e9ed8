#include "report/page/page.h"

#include "report/decision/decision.h"
#include "report/digest.h"
#include "report/page/diagram.h"
#include "report/page/figure_json.h"
#include "report/page/html.h"
#include "report/study/study.h"
#include "report/table.h"
#include "schema/embedded.h"

enum { MOST_VARIANTS = 24, MOST_ITEMS = 60, LONGEST_SOURCE = 200000 };

extern const EmbeddedFile PAGE_FILES[]; /* report.css, report.js */
extern const EmbeddedFile CHART_JS_FILES[];

static void append_list(GString *html, const char *const *items)
{
    g_string_append(html, "<ul>\n");
    const size_t count = g_strv_length((char **)items);
    for (size_t i = 0; i < MIN(count, MOST_ITEMS); i++)
        html_append(html, "<li>%s</li>\n", items[i]);
    if (count > MOST_ITEMS)
        html_append(html, "<li><code>herdsim compare</code> prints %zu more.</li>\n",
                    count - MOST_ITEMS);
    g_string_append(html, "</ul>\n");
}

static void append_head(GString *html, const RunRecord *run)
{
    html_append(html,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n<title>%s: herdsim report</title>\n",
                run->scenario);
    g_string_append_printf(html, "<style>\n%s</style>\n</head>\n<body>\n", PAGE_FILES[0].text);
    html_append(html, "<h1>%s</h1>\n<p>%s</p>\n", run->scenario, run->description);
}

static void append_decision(GString *html, Decision decision)
{
    html_append(html, "<section id=\"decision\">\n<h2>Decision</h2>\n<p><strong>%s</strong></p>\n",
                decision.headline);
    append_list(html, decision.reasons);
    g_string_append(html, "</section>\n");
}

static void append_sheet(GString *html, const Sheet *sheet)
{
    static const char *const tones[] = {"plain", "strong", "faint", "good", "bad", "doubt"};
    g_string_append(html, "<div class=\"scrolls\"><table>\n");
    for (size_t row = 0; row < sheet->rows->len; row++) {
        if (sheet_is_gap(sheet, row))
            continue;
        g_string_append(html,
                        row > 0 && sheet_is_gap(sheet, row - 1) ? "<tr class=\"apart\">" : "<tr>");
        for (size_t column = 0; column < sheet_width(sheet); column++) {
            const SheetCell *cell = sheet_cell(sheet, row, column);
            const char *tag = row == 0 || column == 0 ? "th" : "td";
            html_append(html, "<%s class=\"%s\">%s</%s>", tag, tones[cell->tone], cell->text, tag);
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table></div>\n");
}

static void append_table(GString *html, const Sheet *table, size_t shown, size_t variants)
{
    g_string_append(html, "<h2>Comparison</h2>\n");
    append_sheet(html, table);
    if (shown < variants)
        html_append(
            html,
            "<p>These are %zu of %zu variants. <code>herdsim compare</code> prints them all.</p>\n",
            shown, variants);
}

static void append_remarks(GString *html, const char *const *method, const char *const *notes)
{
    g_string_append(html, "<p class=\"faint\">");
    for (; *method; method++)
        html_append(html, "%s ", *method);
    g_string_append(html, "</p>\n");
    if (*notes) {
        g_string_append(html, "<h3>Notes</h3>\n");
        append_list(html, notes);
    }
}

static void append_stories(GString *html, const Comparison *comparison)
{
    size_t untold = 0;
    g_string_append(html, "<h2>" ACCOUNT_HEADING "</h2>\n");
    for (const Story *const *story = digest_stories(comparison, MOST_VARIANTS, &untold); *story;
         story++) {
        html_append(html, "<h3>%s</h3>\n<dl>\n", (*story)->names);
        for (size_t i = 0; i < (*story)->moment_count; i++)
            html_append(html, "<dt>%s</dt><dd>%s</dd>\n", (*story)->moments[i].when,
                        (*story)->moments[i].text);
        g_string_append(html, "</dl>\n");
    }
}

static void append_charts(GString *html, const Gallery *gallery)
{
    const Comparison *comparison = gallery->comparison;
    g_string_append(html, "<h2>Charts</h2>\n<p class=\"faint hint\">Hover or tap for values. Drag "
                          "across a chart to zoom in.</p>\n"
                          "<noscript><p>The charts need JavaScript. They are also beside this "
                          "file, as SVG and PNG.</p></noscript>\n"
                          "<section>\n<form id=\"controls\">\n");
    for (size_t i = 0; !gallery->is_closed && comparison->column_count > 1 &&
                       i < MIN(comparison->column_count, MOST_VARIANTS);
         i++)
        html_append(html,
                    "<label><input type=\"checkbox\" value=\"%zu\" style=\"accent-color:#%06x\" "
                    "checked> %s</label>\n",
                    i, palette_colour(i), comparison->columns[i].label);
    g_string_append(
        html, "<button type=\"button\" id=\"unzoom\" disabled>Reset zoom</button>\n</form>\n");
    for (guint i = 0; i < gallery->charts->len; i++) {
        const Chart *chart = gallery->charts->pdata[i];
        html_append(html,
                    "<figure id=\"chart-%s\"><h3>%s</h3><div class=\"legend\"></div><div "
                    "class=\"scenes\"></div>"
                    "<figcaption>%s</figcaption></figure>\n",
                    chart->name, chart->title, chart->caption ? chart->caption : "");
    }
    if (gallery->left_out > 0)
        html_append(html, "<p class=\"faint\">%zu more charts are left out.</p>\n",
                    gallery->left_out);
    g_string_append(html, "</section>\n<div id=\"tip\" hidden></div>\n");
}

static void append_source(GString *html, const RunRecord *run)
{
    html_append(html,
                "<h2>To reproduce it</h2>\n<p>This is run %" G_GINT64_FORMAT
                ", made at %s by herdsim %s with seed "
                "%" G_GUINT64_FORMAT ". Use <code>herdsim rerun %" G_GINT64_FORMAT "</code>",
                run->id, run->started_at, run->version, run->seed, run->id);
    if (strlen(run->source) > LONGEST_SOURCE)
        g_string_append(html, ". The scenario is too long for this page, and is in the database's "
                              "<code>runs.source</code>.</p>\n");
    else
        html_append(
            html,
            ", or save this scenario and give it to <code>herdsim run</code>.</p>\n<pre>%s</pre>\n",
            run->source);
}

static void append_variants(GString *html, const Comparison *whole, const Comparison *shown)
{
    g_autoptr(Sheet) table = table_make(shown);
    append_decision(html, decision_make(whole));
    append_table(html, table, shown->column_count, whole->column_count);
    append_remarks(html, digest_method(shown), digest_notes(shown));
}

static void append_study(GString *html, const Study *study)
{
    g_autoptr(Sheet) table = study_sheet(study);
    const size_t shown = table->rows->len - 1;
    const char *const *lines = study_decision(study);
    if (lines[0])
        append_decision(html, (Decision){lines[0], lines + 1});
    append_table(html, table, shown, study->sweep ? study->sweep->census.variants : shown);
    append_remarks(html, study_method(study), study_notes(study));
}

GString *page_make(const Gallery *gallery, const GPtrArray *figures)
{
    const Comparison *whole = gallery->comparison;
    const Comparison shown = comparison_first(whole, MOST_VARIANTS);
    GString *html = g_string_new(NULL);
    append_head(html, whole->run);
    const Study *study = study_find(whole->results, whole->arena, whole->run->id);
    if (study)
        append_study(html, study);
    else
        append_variants(html, whole, &shown);
    g_string_append(html, "<h2>The system</h2>\n");
    diagram_append(html, &shown);
    if (!study)
        append_stories(html, &shown);
    append_charts(html, gallery);
    append_source(html, whole->run);

    g_string_append(html, "<script type=\"application/json\" id=\"figures\">");
    figure_json_append(html, figures);
    g_string_append_printf(
        html, "</script>\n<script>\n%s\n</script>\n<script>\n%s</script>\n</body>\n</html>\n",
        CHART_JS_FILES[0].text, PAGE_FILES[1].text);
    return html;
}
