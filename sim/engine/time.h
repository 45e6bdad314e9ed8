/* Simulated time, in whole nanoseconds from the start of a replication. */
#pragma once

#include <stdint.h>

typedef int64_t Time;

#define TIME_NEVER INT64_MAX
#define TIME_SECOND INT64_C(1000000000)

static inline Time time_add(Time time, Time delay)
{
    Time sum = 0;
    return __builtin_add_overflow(time, delay, &sum) ? TIME_NEVER : sum;
}

/* Rounds nanoseconds that are not negative. */
static inline Time time_round(double nanoseconds)
{
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): llround is a library call on the hot path */
    return nanoseconds < 0x1p63 ? (Time)(nanoseconds + 0.5) : TIME_NEVER;
}

/* Of seconds that are not negative, and are kept in a float to save room. */
static inline Time time_of_recorded(float seconds)
{
    return time_round((double)seconds * (double)TIME_SECOND);
}

static inline double time_seconds(Time time)
{
    return (double)time / (double)TIME_SECOND;
}
