#include "scenario/checks/checks.h"

#include "model/metric_groups.h"
#include "scenario/gate.h"
#include "scenario/sections/event_list.h"

#include <math.h>
#include <string.h>

/* The metric that a result's name ends with, whichever component has it. NULL if the metric is
 * unknown or the name is ambiguous. */
static const Metric *find_metric(Reader *reader, Location at, const char *result)
{
    g_autofree char *plain = g_strndup(result, strcspn(result, "@"));
    const char *dot = strrchr(plain, '.');
    if (!dot || strchr(result + strlen(plain), '.'))
        return NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const MetricGroup *group = metric_groups(reader->arena); group->metrics; group++) {
        for (const Metric *metric = group->metrics; metric->name; metric++) {
            if (g_ascii_strcasecmp(metric->name, dot + 1) == 0 ||
                (metric->times && !isnan(metric_quantile(dot + 1))))
                return metric;
            g_ptr_array_add(known, (gpointer)metric->name);
        }
    }
    reader_unknown(reader, at, "metric", dot + 1, known);
    return NULL;
}

/* Reads the gate twice: first to learn the result's name, and then against a catalog of that result
 * alone, to check the limit's unit. */
static void check_gate(Reader *reader, const Value *written)
{
    Gate gate;
    if (!gate_read(reader, written, &(Model){0}, &gate))
        return;
    const CatalogEntry entry = {.name = gate.metric,
                                .metric = find_metric(reader, written->at, gate.metric)};
    if (entry.metric)
        gate_read(reader, written, &(Model){.catalog = {.entries = &entry, .count = 1}}, &gate);
}

void unread_sections_check(Reader *reader, const Outline *outline)
{
    event_list_check(reader, outline);
    const Value *gates = outline->gates ? value_as_list(reader->arena, outline->gates) : NULL;
    for (size_t i = 0; gates && i < gates->count; i++)
        check_gate(reader, gates->items[i].value);
    const Value *shown = outline->show ? value_as_list(reader->arena, outline->show) : NULL;
    for (size_t i = 0; shown && i < shown->count; i++)
        find_metric(reader, shown->items[i].value->at, shown->items[i].value->text);
}
