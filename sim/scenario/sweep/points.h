/* The points of a sweep: each variant at each combination of the swept values. A point is read when
 * it is needed and freed afterwards, so that memory does not grow with the size of the sweep.
 * Without a sweep, each variant is one point. */
#pragma once

#include "base/error.h"
#include "scenario/scenario.h"

typedef struct SweepPoint {
    Reader *reader; /* owns the point's memory */
    const VariantFamily *family;
    size_t combination;
    const Value *overrides; /* the variant's and the sweep's together */
    Variant variant;
} SweepPoint;

/* `index` is below `scenario->point_count`. NULL with the first problem as the error. */
SweepPoint *point_read(const Scenario *scenario, size_t index, GError **error);

/* Another point that differs by these paths and values. It must not outlive `point`. */
SweepPoint *point_change(const SweepPoint *point, const Item *changes, size_t count,
                         GError **error);

/* Points are reference counted. */
SweepPoint *point_acquire(SweepPoint *point);
void point_release(SweepPoint *point);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepPoint, point_release)

/* Whether `matches` holds for a point that differs from the family's first along one axis only.
 * That is enough to find what comes with one value, such as a count of nodes. */
bool points_find_along_axes(const Scenario *scenario, const VariantFamily *family,
                            bool (*matches)(const Variant *point, void *context), void *context);

/* Returns the point's name, for the caller to g_free. */
char *point_name(const Scenario *scenario, const VariantFamily *family, size_t combination);

/* Reads the variant at one combination, and returns the overrides that were applied to it. Returns
 * NULL after a problem. */
const Value *point_read_variant(Reader *reader, const Scenario *scenario,
                                const VariantFamily *family, size_t combination, Variant *variant);
/* The same, except that variant_read_results is left for the caller. */
const Value *point_read_model(Reader *reader, const Scenario *scenario, const VariantFamily *family,
                              size_t combination, Variant *variant);
