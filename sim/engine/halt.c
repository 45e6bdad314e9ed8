#include "engine/halt.h"

#include <glib.h>
#include <math.h>
#include <stdarg.h>

void halt_now(Halt *halt, HaltCause cause)
{
    halt->cause = cause;
    longjmp(halt->landing, 1);
}

void halt_bad_input(Halt *halt, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(halt->message, sizeof halt->message, format, arguments);
    va_end(arguments);
    halt_now(halt, HALT_BAD_INPUT);
}

static void publish_progress(Halt *halt)
{
    halt_if_interrupted(halt);
    const WorkProgress *progress = &halt->progress;
    if (!progress->share)
        return;
    const double requests = fmax(progress->expected_requests, 1);
    const double done =
        fmin(progress->steps, progress->expected_steps) + progress->share_of_duration * requests;
    atomic_store_explicit(progress->share, done / (progress->expected_steps + requests),
                          memory_order_relaxed);
}

void halt_count_setup(Halt *halt, double steps)
{
    halt->progress.steps += steps;
    publish_progress(halt);
}

void halt_count_time(Halt *halt, double share_of_duration)
{
    halt->progress.share_of_duration = share_of_duration;
    publish_progress(halt);
}
