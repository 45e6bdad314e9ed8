#include "request/runaway.h"

/* A loop is reviewed this many times on its way to the limit, and stopped early if no time has
 * passed since the last review. */
enum { REVIEWS = 10 };

void runaway_review(Component *component, const LoopKind *kind)
{
    const Cluster *cluster = component->cluster;
    LoopCount *count = &component->loop_count;
    const UnitText now = unit_format(UNIT_SECONDS, time_seconds(cluster->clock.now));
    if (count->next_review > 0 && count->reviewed_at == cluster->clock.now)
        halt_bad_input(cluster->memory->halt,
                       "at %s '%s' has %s again and again, and no time passes; %s", now.text,
                       component->name, kind->action, kind->remedy);
    if (count->iterations > cluster->max_iterations)
        halt_bad_input(
            cluster->memory->halt,
            "by %s '%s' has %s %s times, far more often than requests were expected; %s, "
            "or raise 'limits.amplification' if this is meant",
            now.text, component->name, kind->action,
            unit_format(UNIT_COUNT, (double)cluster->max_iterations).text, kind->remedy);
    count->reviewed_at = cluster->clock.now;
    count->next_review =
        MIN(count->iterations + cluster->max_iterations / REVIEWS, cluster->max_iterations);
}
