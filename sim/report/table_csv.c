#include "report/csv.h"
#include "report/table.h"

static void add_numbers(Sheet *sheet, Unit unit, Estimate estimate)
{
    sheet_quantity(sheet, unit, estimate.mean);
    sheet_quantity(sheet, unit, estimate.low);
    sheet_quantity(sheet, unit, estimate.high);
}

static void add_row(Sheet *sheet, const VariantComparison *comparison, const Column *column,
                    const MetricRecord *metric)
{
    const Verdict verdict = column->variant->verdict;
    sheet_row(sheet);
    if (column->run->is_unstored)
        sheet_text(sheet, "%s", "");
    else
        sheet_text(sheet, "%" G_GINT64_FORMAT, column->run->id);
    sheet_text(sheet, "%s", column->run->scenario);
    sheet_text(sheet, "%s", column->variant->name);
    sheet_text(sheet, "%s", verdict == VERDICT_NONE ? "" : verdict_name(verdict));
    sheet_text(sheet, "%s", metric->name);
    sheet_text(sheet, "%s", unit_name(metric->unit));
    add_numbers(sheet, metric->unit, metric->estimate);
    sheet_text(sheet, "%d", metric->at_least);
    for (const Row *row = comparison->rows; row < comparison->rows + comparison->row_count; row++)
        if (g_str_equal(row->metric, metric->name))
            add_numbers(sheet, metric->unit, row->cells[column->index].difference);
}

static Sheet *make_rows(const VariantComparison *comparison, const Column *column)
{
    Sheet *sheet = sheet_create((const char *const[]){
        "run", "scenario", "variant", "verdict", "metric", "unit", "mean", "low", "high",
        "at_least", "difference", "difference_low", "difference_high", NULL});
    g_autoptr(Arena) arena = arena_create();
    size_t count = 0;
    const MetricRecord *metrics =
        results_read_metrics(column->results, arena, column->variant, &count);
    for (size_t m = 0; m < count; m++)
        add_row(sheet, comparison, column, &metrics[m]);
    return sheet;
}

void table_print_csv(const VariantComparison *comparison, FILE *out)
{
    for (size_t i = 0; i < comparison->column_count; i++) {
        g_autoptr(Sheet) sheet = make_rows(comparison, &comparison->columns[i]);
        csv_print_rows(sheet, i == 0 ? 0 : 1, out);
    }
}
