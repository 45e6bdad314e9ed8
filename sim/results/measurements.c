/* Reading a variant's metrics and series. */
#include "results/columns.h"

#define METRICS                                                                                    \
    "SELECT name, unit, windowed, at_least, mean, low, high, defined FROM stored_metrics WHERE "   \
    "variant = ?"

static void read_metric(sqlite3_stmt *row, Arena *arena, void *element)
{
    MetricRecord *metric = element;
    metric->name = sql_text(row, 0, arena);
    metric->unit = unit_from_name(sql_text(row, 1, arena));
    metric->is_windowed = sqlite3_column_int(row, 2);
    metric->at_least = sqlite3_column_int(row, 3);
    metric->estimate = sql_estimate(row, 4);
    metric->estimate.count = sql_size(row, 7);
}

const MetricRecord *results_read_metric(Results *results, Arena *arena,
                                        const VariantRecord *variant, const char *name)
{
    static const Query metrics = {METRICS " AND name = ?", read_metric, sizeof(MetricRecord)};
    static const Query samples = {
        "SELECT value FROM stored_metrics m JOIN stored_samples s ON s.metric = m.id "
        "WHERE variant = ? AND name = ? ORDER BY replication",
        sql_read_real, sizeof(double)};
    size_t count = 0;
    MetricRecord *metric =
        sql_read(results, arena, metrics, DATA(INTEGER(variant->id), TEXT(name)), &count);
    if (count == 0)
        return NULL;
    metric->samples =
        sql_read(results, arena, samples, DATA(INTEGER(variant->id), TEXT(name)), &count);
    return count == variant->replications ? metric : NULL;
}

const MetricRecord *results_read_metrics(Results *results, Arena *arena,
                                         const VariantRecord *variant, size_t *count)
{
    static const Query query = {METRICS " ORDER BY id", read_metric, sizeof(MetricRecord)};
    return sql_read(results, arena, query, DATA(INTEGER(variant->id)), count);
}

const MetricRecord *results_read_metrics_like(Results *results, Arena *arena,
                                              const VariantRecord *variant, const char *prefix,
                                              const char *suffix, size_t *count)
{
    /* A range, so that the index serves; LIKE would also take a name's % and _ for wildcards. */
    static const Query query = {METRICS " AND name >= ?2 AND name < ?2 || char(0x10ffff) "
                                        "AND substr(name, -length(?3)) = ?3 ORDER BY +id",
                                read_metric, sizeof(MetricRecord)};
    return sql_read(results, arena, query, DATA(INTEGER(variant->id), TEXT(prefix), TEXT(suffix)),
                    count);
}

static void read_series(sqlite3_stmt *row, Arena *arena, void *element)
{
    *(SeriesRecord *)element = (SeriesRecord){.name = sql_text(row, 0, arena),
                                              .unit = unit_from_name(sql_text(row, 1, arena)),
                                              .is_curve = sqlite3_column_int(row, 2)};
}

static void read_point(sqlite3_stmt *row, Arena *arena, void *element)
{
    (void)arena;
    *(PointRecord *)element =
        (PointRecord){sql_real(row, 0), sql_real(row, 1), sql_real(row, 2), sql_real(row, 3)};
}

#define POINTS_OF_SERIES                                                                           \
    "FROM stored_series s JOIN stored_points p ON p.series = s.id WHERE variant = ? AND name = ?"

static const SeriesRecord *read_with_points(Results *results, Arena *arena,
                                            const VariantRecord *variant, const char *name,
                                            Query points)
{
    static const Query heads = {
        "SELECT name, unit, is_curve FROM stored_series WHERE variant = ? AND name = ?",
        read_series, sizeof(SeriesRecord)};
    size_t count = 0;
    SeriesRecord *series =
        sql_read(results, arena, heads, DATA(INTEGER(variant->id), TEXT(name)), &count);
    if (count == 0)
        return NULL;
    series->points =
        sql_read(results, arena, points, DATA(INTEGER(variant->id), TEXT(name)), &series->count);
    return series->count > 0 ? series : NULL;
}

const SeriesRecord *results_read_series(Results *results, Arena *arena,
                                        const VariantRecord *variant, const char *name)
{
    static const Query points = {"SELECT x, mean, min, max " POINTS_OF_SERIES " ORDER BY x",
                                 read_point, sizeof(PointRecord)};
    return read_with_points(results, arena, variant, name, points);
}

const SeriesRecord *results_read_first_series(Results *results, Arena *arena,
                                              const VariantRecord *variant, const char *name)
{
    static const Query points = {"SELECT x, first_mean, first_min, first_max " POINTS_OF_SERIES
                                 " AND first_mean IS NOT NULL ORDER BY x",
                                 read_point, sizeof(PointRecord)};
    return results->format >= 2 ? read_with_points(results, arena, variant, name, points) : NULL;
}

const PointRecord *results_read_peaks(Results *results, Arena *arena, const VariantRecord *variant,
                                      const char *name, size_t stride, size_t *count)
{
    /* A range for each stretch, as GROUP BY would sort every point. Its ends lie between points,
     * where rounding cannot move one across. */
    static const Query query = {
        "WITH RECURSIVE stretches(start) AS "
        "(SELECT 0 UNION ALL SELECT start + ?3 FROM stretches WHERE (start + ?3 + 1e-6) * ?4 < ?5) "
        "SELECT start * ?4, (SELECT max(mean) FROM stored_points WHERE series = id "
        "AND x > (start - 0.5) * ?4 AND x < (start + ?3 - 0.5) * ?4), NULL, NULL "
        "FROM stored_series CROSS JOIN stretches WHERE variant = ?1 AND name = ?2",
        read_point, sizeof(PointRecord)};
    return sql_read(results, arena, query,
                    DATA(INTEGER(variant->id), TEXT(name), INTEGER(stride),
                         REAL(variant->point_width), REAL(variant->duration)),
                    count);
}
