#include "measure/span_sums.h"

SpanSums span_sums_make(Memory *memory, const Timeline *timeline)
{
    return (SpanSums){timeline, MEMORY_NEW(memory, double, timeline_scope_count(timeline))};
}

void span_sums_add(SpanSums *sums, Time at, double amount)
{
    const Timeline *timeline = sums->timeline;
    at = MIN(at, timeline->duration - 1);
    for (size_t scope = SCOPE_RUN; scope < timeline_scope_count(timeline); scope++)
        if (timeline_span_has(timeline, scope, at))
            sums->scopes[scope] += amount;
}
