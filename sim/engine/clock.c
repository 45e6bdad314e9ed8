#include "engine/clock.h"

/* With fewer pending events than this, the heap is as quick as the calendar. */
enum { MIN_EVENTS_FOR_CALENDAR = 4 };

/* A bucket is a quarter to a half of the mean gap between events, and the whole ring spans several
 * mean delays. */
enum { BUCKETS_PER_GAP = 4, BUCKETS_PER_EVENT = 16, MIN_BUCKETS = 256, MAX_BUCKETS = 1 << 18 };

/* Tuning is considered once in so many events. It moves every pending event, so it also waits until
 * they have all been replaced several times. */
enum { EVENTS_BETWEEN_TUNING_CHECKS = 1024, TURNOVERS_BETWEEN_TUNINGS = 8 };

static inline void update_first_outside(Clock *clock, FixedDelayQueue *queue, EventKey key)
{
    if (event_key_precedes(key, clock->first_outside)) {
        clock->first_outside = key;
        clock->first_outside_queue = queue;
    }
}

static inline void find_first_outside(Clock *clock)
{
    clock->first_outside = clock->heap.count > 0 ? heap_first(&clock->heap)->key : EVENT_KEY_NEVER;
    clock->first_outside_queue = NULL;
    FixedDelayQueue *const end = clock->delay_queues + clock->delay_queue_count;
    for (FixedDelayQueue *queue = clock->delay_queues; queue < end; queue++)
        if (delay_queue_length(queue) > 0)
            update_first_outside(clock, queue, delay_queue_at(queue, 0)->key);
}

static inline void update_next_at(Clock *clock)
{
    clock->next_at = MIN(clock->calendar.first_at, clock->first_outside.at);
}

void clock_open(Clock *clock, Memory *memory)
{
    *clock = (Clock){.next_at = TIME_NEVER,
                     .running_order = UINT64_MAX,
                     .first_outside = EVENT_KEY_NEVER,
                     .memory = memory};
    calendar_open(&clock->calendar, memory);
}

FixedDelayQueue *clock_delay_queue(Clock *clock, Time delay, Rank rank)
{
    assert(delay >= 0);
    FixedDelayQueue *const end = clock->delay_queues + clock->delay_queue_count;
    for (FixedDelayQueue *queue = clock->delay_queues; queue < end; queue++)
        if (queue->delay == delay && queue->rank == rank)
            return queue;
    if (clock->delay_queue_count == CLOCK_DELAY_QUEUES)
        return NULL;
    clock->delay_queue_count++;
    *end = (FixedDelayQueue){ring_buffer_make(clock->memory, sizeof(Event), 0), delay, rank};
    return end;
}

/* It takes the event in parts, so that its caller can keep them in registers. */
__attribute__((noinline)) static void push_to_heap(Clock *clock, EventKey key, Actor *actor,
                                                   uint64_t serial)
{
    heap_push(&clock->heap, clock->memory, &(Event){key, actor, serial});
    update_first_outside(clock, NULL, key);
}

/* The count stays unless it is too low, or so high that finding an occupied bucket is slow. */
static size_t choose_bucket_count(const CalendarQueue *calendar, size_t pending)
{
    enum { MAX_EXCESS = 4 };
    const size_t wanted =
        CLAMP((size_t)1 << g_bit_storage(pending * BUCKETS_PER_EVENT), MIN_BUCKETS, MAX_BUCKETS);
    const size_t present = calendar->bucket_count;
    return present >= wanted && present <= MAX_EXCESS * wanted ? present : wanted;
}

__attribute__((noinline, cold)) static void tune_calendar(Clock *clock)
{
    CalendarQueue *calendar = &clock->calendar;
    const size_t pending = calendar->count + clock->heap.count;
    if (clock->events_since_tuning < TURNOVERS_BETWEEN_TUNINGS * pending)
        return;
    const uint64_t gap = (uint64_t)(clock->now - clock->tuned_at) / clock->events_since_tuning;
    clock->tuned_at = clock->now;
    clock->events_since_tuning = 0;

    const unsigned width_bits = g_bit_storage(gap / BUCKETS_PER_GAP);
    const size_t bucket_count = choose_bucket_count(calendar, pending);
    if ((pending < MIN_EVENTS_FOR_CALENDAR && calendar->bucket_count == 0) ||
        (width_bits == calendar->width_bits && bucket_count == calendar->bucket_count))
        return;
    while (calendar->count > 0) {
        const Event event = calendar_pop(calendar);
        push_to_heap(clock, event.key, event.actor, event.serial);
    }
    calendar_resize(calendar, width_bits, bucket_count);
}

/* For an event that the calendar has refused, or that is due to have it tuned. */
__attribute__((noinline)) static void schedule_rarely(Clock *clock, EventKey key, Actor *actor)
{
    push_to_heap(clock, key, actor, actor->serial);
    if (clock->events_since_tuning % EVENTS_BETWEEN_TUNING_CHECKS == 0)
        tune_calendar(clock);
}

__attribute__((noinline)) void clock_schedule_reserved(Clock *clock, EventKey key, Actor *actor)
{
    assert(key.at >= clock->now);
    clock->next_at = MIN(clock->next_at, key.at);
    if (__builtin_expect(++clock->events_since_tuning % EVENTS_BETWEEN_TUNING_CHECKS == 0, 0) ||
        !calendar_push(&clock->calendar, clock->now, &(Event){key, actor, actor->serial}))
        schedule_rarely(clock, key, actor);
}

/* A queue of timeouts would otherwise hold every call of the last `timeout`, though all but the
 * latest have been answered. It grows unless this frees at least half of it. */
__attribute__((noinline)) static void push_to_full_queue(Clock *clock, FixedDelayQueue *queue,
                                                         EventKey key, Actor *actor)
{
    const size_t full_length = delay_queue_length(queue);
    delay_queue_drop_cancelled(queue);
    if (delay_queue_length(queue) > full_length / 2)
        ring_buffer_grow(&queue->events);
    *(Event *)ring_buffer_push(&queue->events) = (Event){key, actor, actor->serial};
    find_first_outside(clock);
    update_next_at(clock);
}

static inline void push_to_queue(Clock *clock, FixedDelayQueue *queue, EventKey key, Actor *actor)
{
    if (ring_buffer_is_full(&queue->events)) {
        push_to_full_queue(clock, queue, key, actor);
        return;
    }
    *(Event *)ring_buffer_push(&queue->events) = (Event){key, actor, actor->serial};
    update_first_outside(clock, queue, key);
    clock->next_at = MIN(clock->next_at, key.at);
}

void clock_schedule(Clock *clock, FixedDelayQueue *queue, Rank rank, Time at, Actor *actor)
{
    assert_costly(actor->wake && (!queue || queue->rank == rank));
    const EventKey key = clock_reserve(clock, rank, at);
    /* An event with another delay, such as one at a slowed node, would be out of order there. */
    if (queue && at - clock->now == queue->delay)
        push_to_queue(clock, queue, key, actor);
    else
        clock_schedule_reserved(clock, key, actor);
}

void clock_schedule_reserved_now(Clock *clock, EventKey key, Actor *actor)
{
    assert(key.at == clock->now);
    FixedDelayQueue *queue = clock_delay_queue(clock, 0, RANK_ARRIVAL);
    const size_t length = queue ? delay_queue_length(queue) : 0;
    if (queue && (length == 0 || event_key_precedes(delay_queue_at(queue, length - 1)->key, key)))
        push_to_queue(clock, queue, key, actor);
    else
        clock_schedule_reserved(clock, key, actor);
}

static inline void run(Clock *clock, const Event *event)
{
    assert_costly(event->key.at == clock->next_at && event->key.at >= clock->now);
    clock->now = event->key.at;
    clock->running_order = event->key.order;
    update_next_at(clock);
    halt_if_interrupted(clock->memory->halt);
    if (!event_is_cancelled(event))
        event->actor->wake(event->actor);
}

__attribute__((noinline)) static void run_from_heap(Clock *clock)
{
    const Event event = *heap_first(&clock->heap);
    heap_drop_first(&clock->heap);
    find_first_outside(clock);
    run(clock, &event);
}

static inline void run_from_queue(Clock *clock, FixedDelayQueue *queue)
{
    const Event event = *delay_queue_at(queue, 0);
    queue->events.first++;
    delay_queue_drop_cancelled(queue);
    find_first_outside(clock);
    run(clock, &event);
}

static inline bool is_first_in_calendar(const Clock *clock)
{
    const CalendarQueue *calendar = &clock->calendar;
    if (__builtin_expect(calendar->first_at == clock->first_outside.at, 0))
        return calendar->count > 0 &&
               event_key_precedes(calendar_first(calendar)->key, clock->first_outside);
    return calendar->first_at < clock->first_outside.at;
}

void clock_step(Clock *clock)
{
    if (is_first_in_calendar(clock)) {
        const Event event = calendar_pop(&clock->calendar);
        run(clock, &event);
    } else if (clock->first_outside_queue) {
        run_from_queue(clock, clock->first_outside_queue);
    } else {
        run_from_heap(clock);
    }
}
