#include "measure/tally.h"

void tallies_open(Tallies *tallies, Memory *memory, const Timeline *timeline)
{
    *tallies = (Tallies){.scopes = MEMORY_NEW(memory, Tally, timeline_scope_count(timeline))};
}

void tallies_end_interval(Tallies *tallies, const Interval *interval)
{
    for (uint32_t i = 0; i < interval->scope_count; i++) {
        Tally *scope = &tallies->scopes[interval->scopes[i]];
        for (int sum = 0; sum < TALLY_SUMS; sum++)
            scope->sums[sum] += tallies->now.sums[sum];
        for (int peak = 0; peak < TALLY_PEAKS; peak++)
            tally_peak(scope, peak, tallies->now.peaks[peak]);
    }
    tallies->now = (Tally){0};
}
