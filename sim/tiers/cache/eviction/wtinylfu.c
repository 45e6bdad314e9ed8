/* W-TinyLFU. New entries pass through an LRU window. One that leaves it stays only if it has been
 * used more often than the entry that it would displace. The rest is a segmented LRU: a use moves
 * an entry from probation to the protected segment.
 *
 * A large window suits traffic that favours recent keys, and a small one traffic that favours
 * frequent keys. Its size is found by hill climbing, with the rules and constants of Caffeine 3.1:
 * after each sample of requests it moves a step, in the same direction as before unless the hit
 * ratio fell. What the window gains, the protected segment loses. */
#include "tiers/cache/eviction/entry_list.h"
#include "tiers/cache/eviction/policy.h"
#include "tiers/cache/eviction/sketch.h"

#include <math.h>

typedef enum Region { REGION_WINDOW, REGION_PROBATION, REGION_PROTECTED, REGION_COUNT } Region;

enum { REGION_MASK = 3 };
/* A sample is this many uses for each entry, or for MIN_ENTRIES if there are fewer. The counts
 * are halved as often. */
enum { USES_PER_ENTRY = 10, MIN_ENTRIES = 16 };

static const double FULL_STEP = 0.0625; /* of the capacity */
static const double STEP_DECAY = 0.98;
static const double RESTART_THRESHOLD = 0.05; /* a change of hit ratio that restores a full step */

typedef struct HillClimber {
    uint64_t uses; /* in the present sample */
    uint64_t misses;
    double previous_hit_ratio;
    double step; /* as a weight; positive to enlarge the window */
} HillClimber;

typedef struct TinyLfu {
    Segment segments[REGION_COUNT];
    Sketch sketch;
    uint64_t capacity; /* shared between the window, the protected segment and probation */
    uint64_t window_capacity;
    uint64_t protected_capacity;
    HillClimber climber;
} TinyLfu;

/* The window starts at 1%, and again whenever a `set` event changes the capacity. */
static inline void follow_capacity(const Contents *contents, TinyLfu *lfu)
{
    const uint64_t capacity = contents->spec->capacity.max;
    if (capacity == lfu->capacity)
        return;
    lfu->capacity = capacity;
    lfu->window_capacity = (capacity - 1) / 100 + 1;
    const uint64_t behind_window = capacity - lfu->window_capacity;
    lfu->protected_capacity = behind_window - behind_window / 5;
    lfu->climber = (HillClimber){.step = -FULL_STEP * (double)capacity};
}

static inline void move(Contents *contents, TinyLfu *lfu, RecordId id, Region to)
{
    Record *record = &contents_entry(contents, id)->record;
    segment_unlink(contents, &lfu->segments[record->marks & REGION_MASK], id);
    record->marks = (record->marks & ~(uint32_t)REGION_MASK) | to;
    segment_push(contents, &lfu->segments[to], id);
}

/* Moves a region's oldest entries to probation until it fits, or holds only one. */
static inline void demote_overflow(Contents *contents, TinyLfu *lfu, Region from, uint64_t capacity)
{
    const Segment *segment = &lfu->segments[from];
    while (contents_weight(contents, segment->footprint) > capacity &&
           segment->footprint.entries > 1)
        move(contents, lfu, segment->list.oldest, REGION_PROBATION);
}

/* The eviction candidate of the main cache, behind the window; NO_RECORD if that is empty. */
static inline RecordId oldest_resident(const TinyLfu *lfu)
{
    const RecordId id = lfu->segments[REGION_PROBATION].list.oldest;
    return id != NO_RECORD ? id : lfu->segments[REGION_PROTECTED].list.oldest;
}

static void grow_window(Contents *contents, TinyLfu *lfu, uint64_t weight)
{
    weight = MIN(weight, lfu->protected_capacity);
    lfu->window_capacity += weight;
    lfu->protected_capacity -= weight;
    demote_overflow(contents, lfu, REGION_PROTECTED, lfu->protected_capacity);
    const Segment *window = &lfu->segments[REGION_WINDOW];
    const uint64_t wanted = contents_weight(contents, window->footprint) + weight;
    while (contents_weight(contents, window->footprint) < wanted &&
           oldest_resident(lfu) != NO_RECORD)
        move(contents, lfu, oldest_resident(lfu), REGION_WINDOW);
}

static void shrink_window(Contents *contents, TinyLfu *lfu, uint64_t weight)
{
    weight = MIN(weight, lfu->window_capacity - 1);
    lfu->window_capacity -= weight;
    lfu->protected_capacity += weight;
    demote_overflow(contents, lfu, REGION_WINDOW, lfu->window_capacity);
}

/* Ends a sample. A node that is less than half full has nothing to learn from it. */
__attribute__((noinline)) static void climb(Contents *contents, TinyLfu *lfu, uint32_t node)
{
    follow_capacity(contents, lfu);
    HillClimber *climber = &lfu->climber;
    if (climber->uses == 0 || contents_weight(contents, contents->held[node]) < lfu->capacity / 2) {
        climber->uses = climber->misses = 0;
        return;
    }
    const double hit_ratio = 1 - (double)climber->misses / (double)climber->uses;
    const double change = hit_ratio - climber->previous_hit_ratio;
    const double step = change >= 0 ? climber->step : -climber->step;
    *climber = (HillClimber){.previous_hit_ratio = hit_ratio, .step = STEP_DECAY * step};
    if (fabs(change) >= RESTART_THRESHOLD)
        climber->step = copysign(FULL_STEP * (double)lfu->capacity, step);
    if (step > 0)
        grow_window(contents, lfu, (uint64_t)step);
    else
        shrink_window(contents, lfu, (uint64_t)-step);
}

/* Call this last when an entry is used, because it may move any entry. */
static inline void count_use(Contents *contents, TinyLfu *lfu, const Record *record)
{
    const uint64_t sample_size =
        USES_PER_ENTRY * MAX(contents->held[record->holder].entries, MIN_ENTRIES);
    sketch_count(&lfu->sketch, record->key);
    if (lfu->sketch.uses >= sample_size)
        sketch_halve(&lfu->sketch);
    if (++lfu->climber.uses >= sample_size)
        climb(contents, lfu, record->holder);
}

static void added(Contents *contents, void *state, RecordId id)
{
    TinyLfu *lfu = state;
    const Record *record = &contents_entry(contents, id)->record;
    follow_capacity(contents, lfu);
    sketch_fit(&lfu->sketch, contents->table.memory, contents->held[record->holder].entries);
    segment_push(contents, &lfu->segments[REGION_WINDOW], id);
    demote_overflow(contents, lfu, REGION_WINDOW, lfu->window_capacity);
    lfu->climber.misses++;
    count_use(contents, lfu, record);
}

static void touched(Contents *contents, void *state, RecordId id)
{
    TinyLfu *lfu = state;
    const Record *record = &contents_entry(contents, id)->record;
    const Region region = record->marks & REGION_MASK;
    if (region == REGION_PROBATION) {
        move(contents, lfu, id, REGION_PROTECTED);
        demote_overflow(contents, lfu, REGION_PROTECTED, lfu->protected_capacity);
    } else {
        list_move_to_newest(contents, &lfu->segments[region].list, id);
    }
    count_use(contents, lfu, record);
}

static void removed(Contents *contents, void *state, RecordId id)
{
    TinyLfu *lfu = state;
    const Region region = contents_entry(contents, id)->record.marks & REGION_MASK;
    segment_unlink(contents, &lfu->segments[region], id);
}

static unsigned uses_of(const Contents *contents, const Sketch *sketch, RecordId id)
{
    const CacheEntry *entry = contents_entry(contents, id);
    sketch_prefetch(sketch, contents_entry(contents, entry->newer)->record.key);
    list_prefetch_victims(contents, id);
    return sketch_estimate(sketch, entry->record.key);
}

/* A candidate that wins leaves the window when the incoming entry is added. */
static RecordId victim(Contents *contents, void *state, uint64_t incoming)
{
    TinyLfu *lfu = state;
    follow_capacity(contents, lfu);
    const Segment *window = &lfu->segments[REGION_WINDOW];
    const RecordId candidate = window->list.oldest;
    const RecordId resident = oldest_resident(lfu);
    if (resident == NO_RECORD)
        return candidate;
    if (candidate == NO_RECORD ||
        contents_weight(contents, window->footprint) + incoming <= lfu->window_capacity)
        return resident;
    return uses_of(contents, &lfu->sketch, candidate) > uses_of(contents, &lfu->sketch, resident)
               ? resident
               : candidate;
}

static void prefetch(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                     size_t count)
{
    const TinyLfu *lfu = (const void *)contents->policy_states;
    for (size_t i = 0; i < count; i++)
        sketch_prefetch(&lfu[nodes[i]].sketch, keys[i]);
}

const Policy POLICY_WTINYLFU = {
    .name = "wtinylfu",
    .help = "A new entry soon has to have been used more often than an old one to take its place. "
            "It resists scans, and adapts to traffic that favours recent keys, as Caffeine does.",
    .state_size = sizeof(TinyLfu),
    .relinks = true,
    .added = added,
    .touched = touched,
    .removed = removed,
    .victim = victim,
    .prefetch = prefetch,
};
