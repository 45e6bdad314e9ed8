#include "cluster/bookings.h"

#include "cluster/serving.h"
#include "cluster/visit.h"
#include "engine/ring_buffer.h"

/* Counting the whole tier's queue looks at every node. */
enum { MAX_NODES = 32 };

/* One node's bookings. They all end before the horizon, and are counted as they are made. */
typedef struct Diary {
    Actor release; /* of the worker, for an ordinary visit that waits behind them */
    Tier *tier;
    Time free_at;
    RingBuffer starts; /* of those that had to wait; some may have passed */
} Diary;

struct Bookings {
    uint64_t starts; /* in all the diaries */
    Diary diaries[];
};

/* Stops early once only `enough` are left. */
static inline void drop_started(Bookings *bookings, Diary *diary, Time now, uint64_t enough)
{
    RingBuffer *starts = &diary->starts;
    while (ring_buffer_length(starts) > enough &&
           *(const Time *)ring_buffer_at(starts, starts->first) <= now) {
        starts->first++;
        bookings->starts--;
    }
}

__attribute__((noinline)) static void count_whole_queue(Tier *tier)
{
    Bookings *bookings = tier->bookings;
    for (uint32_t node = 0; node < tier->spec.node_list.count; node++)
        drop_started(bookings, &bookings->diaries[node], tier_now(tier), 0);
    tier->queue_max = MAX(tier->queue_max, bookings->starts + tier->waiting);
}

/* A queue's length is worked out only as far as it takes to tell whether it is a record. */
static inline void note_queue(Tier *tier, Node *node, Diary *diary)
{
    Bookings *bookings = tier->bookings;
    drop_started(bookings, diary, tier_now(tier), node->queue_max - node->waiting);
    node->queue_max = MAX(node->queue_max, ring_buffer_length(&diary->starts) + node->waiting);
    if (bookings->starts + tier->waiting > tier->queue_max)
        count_whole_queue(tier);
}

Time bookings_book(Tier *tier, uint32_t index, Time patience)
{
    Node *node = &tier->nodes[index];
    Diary *diary = &tier->bookings->diaries[index];
    const Time service = serving_next_time(tier, index);
    const Time now = tier_now(tier);
    const Time wait = MAX(diary->free_at - now, 0);
    if (node->busy > 0 || service > patience - wait)
        return NOT_ANSWERED;

    diary->free_at = now + wait + service;
    node->requests++;
    node->waiting_ns += (uint64_t)wait;
    serving_count_whole(node, service);
    server_times_count(&tier->times, wait + service);
    if (wait == 0) {
        server_times_skip_queue(&tier->times);
    } else {
        histogram_record(&tier->times.current.waits.ok, tier->times.memory, wait);
        *(Time *)ring_buffer_push(&diary->starts) = now + wait;
        tier->bookings->starts++;
        note_queue(tier, node, diary);
    }
    serving_use_time(tier);
    return wait + service;
}

static void release(Actor *actor)
{
    const Diary *diary = (const Diary *)actor;
    Tier *tier = diary->tier;
    const uint32_t index = (uint32_t)(diary - tier->bookings->diaries);
    tier->nodes[index].busy--;
    visits_dispatch(tier, index);
}

/* The node takes no more bookings until this visit, and any that queue behind it, have left. */
static void enter(Layer *entrance, Frame *parent)
{
    Tier *tier = tier_of_entrance(entrance);
    const uint32_t index = serving_route(tier, &parent->request);
    Diary *diary = &tier->bookings->diaries[index];
    Node *node = &tier->nodes[index];
    /* The worker is held for the bookings, whose time has been counted already. */
    if (node->busy == 0 && diary->free_at > tier_now(tier)) {
        node->busy++;
        clock_schedule(&tier_cluster(tier)->clock, NULL, RANK_COMPLETION, diary->free_at,
                       &diary->release);
    }
    visit_enter(entrance, parent);
    note_queue(tier, node, diary);
}

static bool can_book(const Tier *tier)
{
    const TierSpec *spec = &tier->spec;
    const bool has_plain_queue = spec->workers == 1 && spec->discipline != DISCIPLINE_LIFO &&
                                 spec->queue == UNLIMITED && spec->contention.per_request == 0;
    const bool only_serves =
        tier->kind->only_serves && !tier->behind && !tier->dataset->tracks_versions;
    const bool routes_plainly =
        tier->entrance.call == visit_enter &&
        (spec->node_list.count == 1 || placement_is_by_key(tier->placement));
    /* Nodes share their service times, and bookings would take them in another order. */
    const bool draws_in_order =
        spec->node_list.count == 1 || spec->service_time.kind <= DELAY_CONSTANT;
    return has_plain_queue && only_serves && draws_in_order && routes_plainly &&
           !changes_come_later(spec->changes) && !tier->has_watchful_callers &&
           spec->node_list.count <= MAX_NODES;
}

void bookings_open(Tier *tier)
{
    if (!can_book(tier))
        return;
    Memory *memory = tier_cluster(tier)->memory;
    const uint32_t count = tier->spec.node_list.count;
    tier->bookings = memory_alloc(memory, 1, sizeof(Bookings) + count * sizeof(Diary));
    for (uint32_t node = 0; node < count; node++)
        tier->bookings->diaries[node] =
            (Diary){.release.wake = release,
                    .tier = tier,
                    .starts = ring_buffer_make(memory, sizeof(Time), 0)};
    tier->entrance.call = enter;
}
