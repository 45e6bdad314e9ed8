#include "engine/clock.h"
#include "engine/random.h"

#include <criterion/criterion.h>

enum { TIMERS = 100000 };

typedef struct Timer {
    Actor actor;
    Time at;
    Rank rank;
    bool woke;
} Timer;

static Clock test_clock;
static Timer timers[TIMERS];
static const Timer *last_woken;

static size_t out_of_order;

static bool comes_before(const Timer *a, const Timer *b)
{
    if (a->at != b->at)
        return a->at < b->at;
    return a->rank != b->rank ? a->rank < b->rank : a < b;
}

static void wake(Actor *actor)
{
    Timer *timer = (Timer *)actor;
    out_of_order += test_clock.now != timer->at || (last_woken && !comes_before(last_woken, timer));
    timer->woke = true;
    last_woken = timer;
}

/* Six in ten have the delay of the fixed-delay queues, and the rest any up to twice that, or now
 * and then far more. */
static void schedule(Timer *timer, Random *random, Time usual)
{
    const Rank rank = (Rank)random_below(random, 3);
    const Time longest = (random_chance(random, 0.02) ? 100 : 2) * usual;
    const Time delay =
        random_chance(random, 0.6) ? usual : 1 + (Time)random_below(random, (uint64_t)longest);
    *timer = (Timer){{wake, 1}, test_clock.now + delay, rank, false};
    clock_schedule(&test_clock, clock_delay_queue(&test_clock, usual, rank), rank, timer->at,
                   &timer->actor);
}

/* The pace changes, so that the calendar is laid out anew, and is crowded or sparse meanwhile. */
Test(clock, events_run_by_time_then_rank_then_age_wherever_they_are_kept)
{
    static const struct {
        Time delay;
        double gap;
    } paces[] = {{200, 0.5}, {200, 0.05}, {1000000, 3000}, {50, 1}, {1000000, 1e6}};
    const atomic_bool interrupt = false;
    Halt halt = {.interrupt = &interrupt};
    Memory memory;
    memory_open(&memory, &halt, SIZE_MAX);
    clock_open(&test_clock, &memory);
    Random random = random_stream(1, "clock");
    size_t max_in_calendar = 0;
    for (size_t i = 0; i < TIMERS; i++) {
        const size_t pace = i * G_N_ELEMENTS(paces) / TIMERS;
        schedule(&timers[i], &random, paces[pace].delay);
        timers[i].actor.serial += i % 7 == 0;
        const double gap = paces[pace].gap * random_exponential(&random);
        clock_run_through(&test_clock, test_clock.now + (Time)(gap + random_uniform(&random)));
        max_in_calendar = MAX(max_in_calendar, test_clock.calendar.count);
    }
    clock_run_through(&test_clock, test_clock.now + TIME_SECOND);
    cr_expect_gt(max_in_calendar, 100);
    cr_expect_eq(test_clock.next_at, TIME_NEVER);
    size_t wrong = 0;
    for (size_t i = 0; i < TIMERS; i++)
        wrong += timers[i].woke != (i % 7 != 0);
    cr_expect_eq(wrong + out_of_order, 0);
    memory_close(&memory);
}

/* They are many enough for the timing wheel. A tenth are due at one instant, and every seventh goes
 * around the wheel. */
Test(clock, pauses_of_any_length_end_on_time_and_in_order)
{
    const atomic_bool interrupt = false;
    Halt halt = {.interrupt = &interrupt};
    Memory memory;
    memory_open(&memory, &halt, SIZE_MAX);
    clock_open(&test_clock, &memory);
    Random random = random_stream(1, "pauses");
    for (size_t i = 0; i < TIMERS; i++) {
        clock_run_through(&test_clock, test_clock.now + (Time)random_below(&random, 3));
        const Time pause = 1 + (Time)(random_bits(&random) >> (2 + random_below(&random, 62)));
        const Time due = random_chance(&random, 0.1) ? TIME_SECOND : test_clock.now + pause;
        timers[i] = (Timer){{wake, 1}, due, RANK_ARRIVAL, false};
        if (i % 7 == 0)
            clock_schedule(&test_clock, NULL, RANK_ARRIVAL, due, &timers[i].actor);
        else
            clock_schedule_pause(&test_clock, due, &timers[i].actor);
    }
    cr_expect_not_null(test_clock.wheel);
    clock_run_through(&test_clock, TIME_NEVER - 1);
    size_t asleep = 0;
    for (size_t i = 0; i < TIMERS; i++)
        asleep += !timers[i].woke;
    cr_expect_eq(asleep + out_of_order, 0);
    memory_close(&memory);
}

Test(clock, cancelled_timeouts_do_not_pile_up)
{
    const atomic_bool interrupt = false;
    Halt halt = {.interrupt = &interrupt};
    Memory memory;
    memory_open(&memory, &halt, SIZE_MAX);
    clock_open(&test_clock, &memory);
    FixedDelayQueue *queue = clock_delay_queue(&test_clock, TIME_SECOND, RANK_TIMEOUT);
    for (size_t i = 0; i < TIMERS; i++) {
        timers[i] = (Timer){{wake, 1}, test_clock.now + TIME_SECOND, RANK_TIMEOUT, false};
        clock_schedule(&test_clock, queue, RANK_TIMEOUT, timers[i].at, &timers[i].actor);
        if (i >= 10)
            timers[i - 10].actor.serial++;
        clock_run_through(&test_clock, test_clock.now + 1);
    }
    cr_expect_leq(delay_queue_length(queue), 64);
    clock_run_through(&test_clock, 2 * TIME_SECOND);
    cr_expect(timers[TIMERS - 10].woke && !timers[TIMERS - 11].woke && out_of_order == 0);
    memory_close(&memory);
}
