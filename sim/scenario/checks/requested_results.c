#include "scenario/checks/checks.h"

#include "scenario/sweep/points.h"

static bool has_result(const Variant *point, void *metric)
{
    return catalog_find(&point->model.catalog, metric) != NULL;
}

/* A variant may lack a result, as one without the cache does, but some variant must have it. */
static void check_known(Reader *reader, const Scenario *scenario, const VariantFamily *requester,
                        const char *metric, Location at)
{
    if (catalog_find(&requester->first.model.catalog, metric))
        return;
    for (size_t i = 0; i < scenario->family_count; i++)
        if (catalog_find(&scenario->families[i].first.model.catalog, metric) ||
            points_find_along_axes(scenario, &scenario->families[i], has_result, (void *)metric))
            return;
    catalog_report_unknown(reader, at, &requester->first.model, metric);
}

void requested_results_check(Reader *reader, const Scenario *scenario)
{
    for (const VariantFamily *family = scenario->families;
         reader->failures == 0 && family < scenario->families + scenario->family_count; family++) {
        const Variant *variant = &family->first;
        for (size_t i = 0; i < variant->gate_count; i++)
            check_known(reader, scenario, family, variant->gates[i].metric, variant->gates[i].at);
        for (size_t i = 0; variant->show && i < variant->show->count; i++) {
            const Value *name = variant->show->items[i].value;
            check_known(reader, scenario, family, value_describe(reader->arena, name), name->at);
        }
    }
}
