#include "report/account/account.h"

static const double OVERFILLED = 1.05;

static void detect_filter(Account *account, const Column *column, const ComponentRecord *component)
{
    if (!component_is(component, "filter"))
        return;
    const char *filter = component->name;
    const Episodes episodes = episodes_find(column, column_first_series(column, "%s.fill", filter),
                                            (Threshold){DIRECTION_ABOVE, .level = OVERFILLED});
    for (const Episode *episode = episodes.items; episode < episodes.items + episodes.count;
         episode++)
        account_add_episode(account, episode, "'%s' holds up to %s the keys that it was sized for",
                            filter, unit_format(UNIT_FACTOR, episode->extreme).text);
    const double passed = column_first(column, "%s.false_positive_rate", filter);
    if (!isnan(passed))
        account_add(
            account, OVERALL,
            "'%s' answers %s of its reads itself, and lets through %s of those for missing keys",
            filter, unit_format(UNIT_SHARE, column_first(column, "%s.screened_share", filter)).text,
            unit_format(UNIT_SHARE, passed).text);
    const double saturated = column_first(column, "%s.saturated", filter);
    if (saturated > 0)
        account_add(account, OVERALL, "%s of the counters of '%s' saturate",
                    unit_format(UNIT_COUNT, saturated).text, filter);
    const double wrong = column_first(column, "%s.false_negatives", filter);
    if (wrong > 0)
        account_add(account, OVERALL, "'%s' turns away %s of the reads of keys that exist", filter,
                    unit_format(UNIT_COUNT, wrong).text);
}

const Detector DETECTOR_FILTERS = {.order = 15, .detect = detect_filter};
