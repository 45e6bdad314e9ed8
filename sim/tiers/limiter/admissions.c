#include "tiers/limiter/admissions.h"

enum { MAX_EXACT = 65536, COARSE_GROUPS = 4096 };

/* Whatever expires while the new group fills is dropped now, so the count is never too high. */
void burst_gauge_regroup(BurstGauge *gauge, Time now, Time window)
{
    admissions_push(&gauge->log, (AdmittedCost){gauge->group_began, gauge->grouped, 0});
    gauge->count += gauge->grouped;
    gauge->grouped = 0;
    gauge->is_coarse |= ring_buffer_length(&gauge->log) > MAX_EXACT;
    const Time width = gauge->is_coarse ? window / COARSE_GROUPS / 2 : 0;
    gauge->group_began = now;
    gauge->group_ends = now + width + 1;
    for (const AdmittedCost *old = NULL; (old = admissions_pop(&gauge->log, now + width - window));)
        gauge->count -= old->amount;
}
