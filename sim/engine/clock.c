#include "engine/clock.h"

#include <assert.h>

enum { RANK_SHIFT = 62 };

/* A heap of fewer events is as quick as the calendar. */
enum { MIN_FOR_CALENDAR = 4 };
/* Days are a quarter to a half of the gap between events, and span several mean delays. */
enum { DAYS_A_GAP = 4, DAYS_AN_EVENT = 16, SPARE_DAYS = 4, FEWEST_DAYS = 256, MAX_DAYS = 1 << 18 };
enum { BETWEEN_LOOKS = 1024, TURNOVERS_BETWEEN_FITTINGS = 8 };

static inline void consider(Clock *clock, Lane *lane, const Event *event)
{
    if (event_precedes(event, &clock->rival)) {
        clock->rival.at = event->at;
        clock->rival.order = event->order;
        clock->rival_lane = lane;
    }
}

static inline void find_rival(Clock *clock)
{
    const bool any = clock->heap.count > 0;
    clock->rival.at = any ? heap_first(&clock->heap)->at : TIME_NEVER;
    clock->rival.order = any ? heap_first(&clock->heap)->order : UINT64_MAX;
    clock->rival_lane = NULL;
    for (Lane *lane = clock->lanes; lane < clock->lanes + clock->lane_count; lane++)
        if (ring_buffer_length(&lane->events) > 0)
            consider(clock, lane, lane_event(lane, 0));
}

void clock_open(Clock *clock, Memory *memory)
{
    *clock = (Clock){.next_at = TIME_NEVER, .rival = EVENT_NEVER, .memory = memory};
    calendar_open(&clock->calendar, memory);
}

Lane *clock_lane(Clock *clock, Time delay, Rank rank)
{
    for (Lane *lane = clock->lanes; lane < clock->lanes + clock->lane_count; lane++)
        if (lane->delay == delay && lane->rank == rank)
            return lane;
    if (clock->lane_count == CLOCK_LANES)
        return NULL;
    clock->lanes[clock->lane_count] =
        (Lane){ring_buffer_make(clock->memory, sizeof(Event), 0), delay, rank};
    return &clock->lanes[clock->lane_count++];
}

static inline void add_to_heap(Clock *clock, const Event *event)
{
    heap_push(&clock->heap, clock->memory, event);
    consider(clock, NULL, event);
}

/* It keeps its days unless they are too few, or so many that finding a busy one is slow. */
static size_t days_for(const Calendar *calendar, size_t pending)
{
    const size_t wanted =
        CLAMP((size_t)1 << g_bit_storage(pending * DAYS_AN_EVENT), FEWEST_DAYS, MAX_DAYS);
    const bool suits = calendar->day_count >= wanted && calendar->day_count <= SPARE_DAYS * wanted;
    return suits ? calendar->day_count : wanted;
}

static void fit_calendar(Clock *clock)
{
    Calendar *calendar = &clock->calendar;
    const size_t pending = calendar->count + clock->heap.count;
    if (clock->since_fitting < TURNOVERS_BETWEEN_FITTINGS * pending)
        return;
    const uint64_t gap = (uint64_t)(clock->now - clock->fitted_at) / clock->since_fitting;
    clock->fitted_at = clock->now;
    clock->since_fitting = 0;

    const unsigned day_bits = g_bit_storage(gap / DAYS_A_GAP);
    const size_t day_count = days_for(calendar, pending);
    if ((pending < MIN_FOR_CALENDAR && calendar->day_count == 0) ||
        (day_bits == calendar->day_bits && day_count == calendar->day_count))
        return;
    while (calendar->count > 0) {
        const Event event = calendar_take_first(calendar);
        add_to_heap(clock, &event);
    }
    calendar_lay_out(calendar, day_bits, day_count);
}

/* It takes the event in parts, so that its caller can keep that in registers. */
__attribute__((noinline)) static void schedule_in_heap(Clock *clock, uint64_t order, Time at,
                                                       Actor *actor)
{
    add_to_heap(clock, &(Event){at, order, actor, actor->serial});
}

__attribute__((noinline)) static void schedule_without_lane(Clock *clock, uint64_t order, Time at,
                                                            Actor *actor)
{
    if (__builtin_expect(++clock->since_fitting % BETWEEN_LOOKS == 0, 0))
        fit_calendar(clock);
    const Event event = {at, order, actor, actor->serial};
    if (!calendar_reaches(&clock->calendar, clock->now, at) ||
        !calendar_add(&clock->calendar, &event))
        schedule_in_heap(clock, order, at, actor);
}

void clock_schedule(Clock *clock, Lane *lane, Rank rank, Time at, Actor *actor)
{
    assert(at >= clock->now);
    const uint64_t order = (uint64_t)rank << RANK_SHIFT | clock->scheduled++;
    clock->next_at = MIN(clock->next_at, at);
    /* An event with another delay, such as one at a slowed node, would block the lane. */
    if (!lane || at - clock->now != lane->delay) {
        schedule_without_lane(clock, order, at, actor);
        return;
    }
    const Event event = {at, order, actor, actor->serial};
    consider(clock, lane, &event);
    *(Event *)ring_buffer_push(&lane->events) = event;
}

static inline void run(Clock *clock, const Event *event)
{
    clock->now = event->at;
    clock->next_at = MIN(clock->calendar.first_at, clock->rival.at);
    halt_if_interrupted(clock->memory->halt);
    if (!event_is_cancelled(event))
        event->actor->wake(event->actor);
}

__attribute__((noinline)) static void step_heap(Clock *clock)
{
    const Event event = *heap_first(&clock->heap);
    heap_drop_first(&clock->heap);
    find_rival(clock);
    run(clock, &event);
}

static inline void step_lane(Clock *clock, Lane *lane)
{
    const Event event = *lane_event(lane, 0);
    lane_drop_first(lane);
    find_rival(clock);
    run(clock, &event);
}

static inline bool is_calendars_turn(const Clock *clock)
{
    const Calendar *calendar = &clock->calendar;
    if (__builtin_expect(calendar->first_at == clock->rival.at, 0))
        return calendar->count > 0 && event_precedes(calendar_first(calendar), &clock->rival);
    return calendar->first_at < clock->rival.at;
}

void clock_step(Clock *clock)
{
    if (is_calendars_turn(clock)) {
        const Event event = calendar_take_first(&clock->calendar);
        run(clock, &event);
    } else if (clock->rival_lane) {
        step_lane(clock, clock->rival_lane);
    } else {
        step_heap(clock);
    }
}
