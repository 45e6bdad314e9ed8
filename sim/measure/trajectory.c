#include "measure/trajectory.h"

Trajectory trajectory_make(Memory *memory, const Timeline *timeline)
{
    return (Trajectory){.timeline = timeline,
                        .steps = MEMORY_NEW(memory, Step, timeline->step_count)};
}

/* Nothing happened in the interval before its last step, so earlier steps keep the previous
 * backlog. */
void trajectory_note_backlog(Trajectory *trajectory, const Interval *interval, uint64_t backlog)
{
    Step *last = trajectory_step(trajectory, interval);
    for (; trajectory->steps + trajectory->ended_steps < last; trajectory->ended_steps++)
        trajectory->steps[trajectory->ended_steps].backlog = (float)trajectory->backlog;
    last->backlog = (float)backlog;
    trajectory->backlog = backlog;
}
