#include "report/charts/response.h"

enum { FAR_APART = 30 };

static bool is_wide(Extent extent)
{
    return extent.least > 0 && extent.most >= FAR_APART * extent.least;
}

void response_finish(Chart *chart, const Comparison *comparison, const char *metric)
{
    Extent x = EXTENT_EMPTY;
    Extent y = EXTENT_EMPTY;
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        const GArray *dots = ((const Trace *)panel->traces->pdata[0])->dots;
        for (guint d = 0; d < dots->len; d++) {
            extent_add(&x, g_array_index(dots, Dot, d).x);
            extent_add(&y, g_array_index(dots, Dot, d).y);
        }
    }
    chart->x.is_log = chart->kind == CHART_POINTS && is_wide(x);
    chart->y.is_log = chart->kind == CHART_POINTS && is_wide(y);
    chart_add_gates(chart, comparison, metric);
}
