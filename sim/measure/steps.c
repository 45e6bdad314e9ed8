#include "measure/steps.h"

Course course_make(Memory *memory, const Grid *grid)
{
    return (Course){.grid = grid, .steps = MEMORY_NEW(memory, Step, grid->step_count)};
}

/* Nothing happened in the steps that ended before the cut's last one. */
void course_note_backlog(Course *course, const Cut *cut, uint64_t backlog)
{
    Step *last = course_step(course, cut);
    for (; course->steps + course->ended_steps < last; course->ended_steps++)
        course->steps[course->ended_steps].backlog = (float)course->backlog;
    last->backlog = (float)backlog;
    course->backlog = backlog;
}
