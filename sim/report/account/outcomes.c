#include "report/account/account.h"
#include "report/account/episodes.h"
#include "report/phrases.h"

static const double HEALTHY = 0.99;

static void tell_waiting(Account *account, const Column *column, const Part *workload)
{
    const MetricRecord *worst = column_metric(column, "%s.worst_p99", workload->name);
    if (!worst ||
        !(worst->estimate.mean > 3 * column_mean(column, "%s.latency_p50", workload->name)))
        return;
    const SeriesRecord *p99 = column_series(column, "%s.latency_p99", workload->name);
    const double usual = series_typical(column, p99);
    const Episodes spells = episodes_above(column, p99, 3 * usual);
    /* A point may rest on a handful of requests, where `worst_p99` rests on enough. */
    if (spells.count > 0 && worst->estimate.mean > 3 * usual)
        account_add(account, episodes_start(spells),
                    "The p99 of %s rises%s, from a usual %s to %s at worst.", workload->name,
                    episodes_length(column, spells), unit_format(UNIT_SECONDS, usual).text,
                    phrase_value(column->arena, worst));
}

static const char *commonest_failure(const Column *column, const Part *workload)
{
    static const char *const kinds[][2] = {{"timed_out", "timeouts"},
                                           {"rejected", "rejections"},
                                           {"failed", "errors"},
                                           {"unfinished", "requests left waiting"}};
    size_t commonest = 0;
    double most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const double count = column_mean(column, "%s.%s", workload->name, kinds[i][0]);
        commonest = count > most ? i : commonest;
        most = fmax(most, count);
    }
    return kinds[commonest][1];
}

static void tell_recovery(Account *account, const Column *column, const Part *workload,
                          Episodes dips)
{
    const MetricRecord *recovered = column_metric(column, "%s.recovered", workload->name);
    const double share = recovered ? recovered->estimate.mean : NAN;
    if (share > 0 && share < 1)
        account_add(account, AT_THE_END, "%s has recovered in only %s replications.",
                    workload->name, phrase_value(column->arena, recovered));
    else if (dips.lasts_to_end && !dips.is_throughout)
        account_add(account, AT_THE_END, "%s has not %srecovered.", workload->name,
                    share == 1 ? "fully " : "");
    else if (!dips.lasts_to_end)
        account_add(account, dips.last.to, "Success of %s recovers, %s.", workload->name,
                    share == 0 ? "but not its latency" : "for the rest of the run");
}

static void tell_failures(Account *account, const Column *column, const Part *workload)
{
    const double overall = column_mean(column, "%s.success", workload->name);
    if (!part_is(workload, "workload") || !(overall < 1))
        return;
    const SeriesRecord *success = column_series(column, "%s.success", workload->name);
    /* Where some share always fails, only a fall below that is news. The first point counts too, as
     * a collapse with no event behind it may fill most of the run. */
    const double before =
        success && success->points[0].mean == 1 && column->variant->event_count == 0
            ? 1
            : series_typical(column, success);
    const double requests =
        column_mean(column, "%s.rate", workload->name) * column->variant->point_width;
    const double noise = 5 * sqrt(before * (1 - before) / requests);
    const Episodes dips =
        episodes_below(column, success, before < 1 ? 0.95 * before - noise : HEALTHY);
    const char *cause = commonest_failure(column, workload);
    if (dips.count == 0 || dips.is_throughout || dips.count > 5) {
        account_add(account, THROUGHOUT, "%s of the requests of %s are not ok, mostly %s.",
                    unit_format(UNIT_SHARE, 1 - overall).text, workload->name, cause);
        return;
    }
    account_add(account, dips.first.from, "Success of %s falls%s, to as low as %s; mostly %s.",
                workload->name, episodes_length(column, dips),
                unit_format(UNIT_SHARE, dips.worst.extreme).text, cause);
    tell_recovery(account, column, workload, dips);
}

const Narrator NARRATOR_WAITING = {.order = 28, .tell = tell_waiting};
const Narrator NARRATOR_FAILURES = {.order = 30, .tell = tell_failures};
