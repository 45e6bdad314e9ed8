/* The replications of one variant, gathered as they finish. */
#pragma once

#include "experiment/backlogs.h"
#include "experiment/percentiles.h"
#include "model/simulate.h"
#include "results/records.h"
#include "scenario/variant.h"

/* One point over the replications so far. */
typedef struct PointSum {
    double x;
    double total;
    double count;
    double min;
    double max;
} PointSum;

/* What is summed over the replications for one entry of the catalog. */
typedef struct EntrySum {
    double trials;
    double counted; /* for a share: how many of the trials it counts */
    bool at_least;  /* in any replication */
} EntrySum;

/* One set of times, pooled. */
typedef struct PooledTimes {
    TimePool reported;
    TimePool gated; /* empty unless a gate asks for it */
    bool is_gated;
    double exact_below;
} PooledTimes;

/* What one gate judges. */
typedef struct GatedValues {
    double *values;
    size_t unexplained_gaps; /* replications that had something to judge, and yet gave no value */
} GatedValues;

typedef struct Harvest {
    const Variant *variant;
    Arena *arena;
    size_t count;       /* the highest replication so far; any that are missing below it are NaN */
    size_t capacity;    /* in replications */
    double *values;     /* for each entry of the catalog, `capacity` of them */
    GatedValues *gated; /* for each gate */
    EntrySum *sums;
    PooledTimes *times;        /* by CatalogEntry.times */
    GPtrArray *steps;          /* as in a Replication, of each that finished */
    GArray *finished;          /* the numbers of those, as size_t */
    Backlog *backlogs;         /* for each component, from harvest_conclude */
    PointSum *series;          /* as in a Replication */
    SeriesPoint *first_series; /* replication 1's own; NULL if it is missing */
    GPtrArray *curves;         /* CurveSum */
    GArray *events;            /* EventRecord, from the first replication */
    GArray *notes;             /* NoteRecord */
    size_t overloads;
    const char *first_overload;
} Harvest;

double harvest_expected_memory(const Variant *variant);

Harvest *harvest_create(const Variant *variant);
void harvest_destroy(Harvest *harvest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Harvest, harvest_destroy)

/* Takes one that finished or was overloaded. Add them in order: sums of doubles depend on it. */
void harvest_add(Harvest *harvest, const Replication *replication);

/* Works out what needs all the replications so far: recoveries, and growing backlogs. Call it
 * before reading any result. More replications may be added afterwards. */
void harvest_conclude(Harvest *harvest);

/* Keeps a repeated note once. */
void harvest_note(Harvest *harvest, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Marks the notes from this index on as details, which bear on no verdict. */
void harvest_mark_details(Harvest *harvest, size_t first);

static inline size_t harvest_index(const Harvest *harvest, const CatalogEntry *entry)
{
    return (size_t)(entry - harvest->variant->model.catalog.entries);
}

static inline const double *harvest_values(const Harvest *harvest, const CatalogEntry *entry)
{
    return harvest->values + harvest_index(harvest, entry) * harvest->capacity;
}

/* Of the metric as the table shows it, with the 95% interval that suits it. */
Estimate harvest_estimate(const Harvest *harvest, const CatalogEntry *entry);

/* Of what a gate judges. `tail` is the chance that the interval misses on each side. */
Estimate harvest_gate_estimate(const Harvest *harvest, size_t gate, double tail);

/* These live as long as the harvest. */
SeriesRecord harvest_series(const Harvest *harvest, const CatalogEntry *entry);
Measurements harvest_measurements(const Harvest *harvest, bool has_series);
