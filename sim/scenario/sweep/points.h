/* What a run simulates: each variant at each combination of the sweep. A point is read when it is
 * needed and dropped afterwards, so that a sweep's memory does not grow with its size. */
#pragma once

#include "base/error.h"
#include "scenario/scenario.h"

typedef struct SweepPoint {
    Reader *reader; /* holds the rest */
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

/* Points are counted by reference. */
SweepPoint *point_acquire(SweepPoint *point);
void point_release(SweepPoint *point);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SweepPoint, point_release)

/* Whether `matches` holds for a point that differs from the family's first along one axis only.
 * That is enough to find what comes with one value, such as a count of nodes. */
bool points_find_along_axes(const Scenario *scenario, const VariantFamily *family,
                            bool (*matches)(const Variant *point, void *context), void *context);

/* For the caller to g_free. */
char *point_name(const Scenario *scenario, const VariantFamily *family, size_t combination);

/* Reads into `reader`, and returns the overrides that it has applied; NULL after a problem. */
const Value *point_read_variant(Reader *reader, const Scenario *scenario,
                                const VariantFamily *family, size_t combination, Variant *variant);
/* The same, but for variant_read_results. */
const Value *point_read_model(Reader *reader, const Scenario *scenario, const VariantFamily *family,
                              size_t combination, Variant *variant);
