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

typedef enum Part { PART_WINDOW, PART_PROBATION, PART_PROTECTED, PART_COUNT } Part;

enum { PART_MASK = 3 };
/* A sample is this many uses for each entry, or for MIN_ENTRIES if there are fewer. The counts
 * are halved as often. */
enum { USES_AN_ENTRY = 10, MIN_ENTRIES = 16 };

static const double FULL_STEP = 0.0625; /* of the capacity */
static const double STEP_DECAY = 0.98;
static const double RESTART_THRESHOLD = 0.05; /* a change of hit ratio that restores a full step */

typedef struct Climber {
    uint64_t uses; /* in the present sample */
    uint64_t misses;
    double previous_hit_ratio;
    double step; /* as a weight; positive to enlarge the window */
} Climber;

typedef struct Parts {
    Segment segments[PART_COUNT];
    Sketch sketch;
    uint64_t capacity; /* which the next two divide, with probation */
    uint64_t window_capacity;
    uint64_t protected_capacity;
    Climber climber;
} Parts;

/* The window starts at 1%, and again whenever a `set` event changes the capacity. */
static inline void follow_capacity(const Contents *contents, Parts *parts)
{
    const uint64_t capacity = contents->spec->capacity.max;
    if (capacity == parts->capacity)
        return;
    parts->capacity = capacity;
    parts->window_capacity = (capacity - 1) / 100 + 1;
    const uint64_t behind_window = capacity - parts->window_capacity;
    parts->protected_capacity = behind_window - behind_window / 5;
    parts->climber = (Climber){.step = -FULL_STEP * (double)capacity};
}

static inline void move(Contents *contents, Parts *parts, RecordId id, Part to)
{
    Record *record = &contents_entry(contents, id)->record;
    segment_unlink(contents, &parts->segments[record->marks & PART_MASK], id);
    record->marks = (record->marks & ~(uint32_t)PART_MASK) | to;
    segment_push(contents, &parts->segments[to], id);
}

/* Moves a part's oldest entries to probation until it fits, or holds only one. */
static inline void spill(Contents *contents, Parts *parts, Part from, uint64_t capacity)
{
    const Segment *segment = &parts->segments[from];
    while (contents_weigh(contents, segment->bulk) > capacity && segment->bulk.entries > 1)
        move(contents, parts, segment->list.oldest, PART_PROBATION);
}

/* The next entry to leave of those behind the window; NO_RECORD if there is none. */
static inline RecordId oldest_resident(const Parts *parts)
{
    const RecordId id = parts->segments[PART_PROBATION].list.oldest;
    return id != NO_RECORD ? id : parts->segments[PART_PROTECTED].list.oldest;
}

static void grow_window(Contents *contents, Parts *parts, uint64_t weight)
{
    weight = MIN(weight, parts->protected_capacity);
    parts->window_capacity += weight;
    parts->protected_capacity -= weight;
    spill(contents, parts, PART_PROTECTED, parts->protected_capacity);
    const Segment *window = &parts->segments[PART_WINDOW];
    const uint64_t wanted = contents_weigh(contents, window->bulk) + weight;
    while (contents_weigh(contents, window->bulk) < wanted && oldest_resident(parts) != NO_RECORD)
        move(contents, parts, oldest_resident(parts), PART_WINDOW);
}

static void shrink_window(Contents *contents, Parts *parts, uint64_t weight)
{
    weight = MIN(weight, parts->window_capacity - 1);
    parts->window_capacity -= weight;
    parts->protected_capacity += weight;
    spill(contents, parts, PART_WINDOW, parts->window_capacity);
}

/* Ends a sample. A node that is less than half full has nothing to learn from it. */
__attribute__((noinline)) static void climb(Contents *contents, Parts *parts, uint32_t node)
{
    follow_capacity(contents, parts);
    Climber *climber = &parts->climber;
    if (climber->uses == 0 ||
        contents_weigh(contents, contents->held[node]) < parts->capacity / 2) {
        climber->uses = climber->misses = 0;
        return;
    }
    const double hit_ratio = 1 - (double)climber->misses / (double)climber->uses;
    const double change = hit_ratio - climber->previous_hit_ratio;
    const double step = change >= 0 ? climber->step : -climber->step;
    *climber = (Climber){.previous_hit_ratio = hit_ratio, .step = STEP_DECAY * step};
    if (fabs(change) >= RESTART_THRESHOLD)
        climber->step = copysign(FULL_STEP * (double)parts->capacity, step);
    if (step > 0)
        grow_window(contents, parts, (uint64_t)step);
    else
        shrink_window(contents, parts, (uint64_t)-step);
}

/* Comes last in a use, as it may move any entry. */
static inline void count_use(Contents *contents, Parts *parts, const Record *record)
{
    const uint64_t sample_size =
        USES_AN_ENTRY * MAX(contents->held[record->holder].entries, MIN_ENTRIES);
    sketch_count(&parts->sketch, record->key);
    if (parts->sketch.uses >= sample_size)
        sketch_halve(&parts->sketch);
    if (++parts->climber.uses >= sample_size)
        climb(contents, parts, record->holder);
}

static void added(Contents *contents, void *state, RecordId id)
{
    Parts *parts = state;
    const Record *record = &contents_entry(contents, id)->record;
    follow_capacity(contents, parts);
    sketch_fit(&parts->sketch, contents->table.memory, contents->held[record->holder].entries);
    segment_push(contents, &parts->segments[PART_WINDOW], id);
    spill(contents, parts, PART_WINDOW, parts->window_capacity);
    parts->climber.misses++;
    count_use(contents, parts, record);
}

static void touched(Contents *contents, void *state, RecordId id)
{
    Parts *parts = state;
    const Record *record = &contents_entry(contents, id)->record;
    const Part part = record->marks & PART_MASK;
    if (part == PART_PROBATION) {
        move(contents, parts, id, PART_PROTECTED);
        spill(contents, parts, PART_PROTECTED, parts->protected_capacity);
    } else {
        list_renew(contents, &parts->segments[part].list, id);
    }
    count_use(contents, parts, record);
}

static void removed(Contents *contents, void *state, RecordId id)
{
    Parts *parts = state;
    const Part part = contents_entry(contents, id)->record.marks & PART_MASK;
    segment_unlink(contents, &parts->segments[part], id);
}

static unsigned uses_of(const Contents *contents, const Sketch *sketch, RecordId id)
{
    const Entry *entry = contents_entry(contents, id);
    sketch_prefetch(sketch, contents_entry(contents, entry->newer)->record.key);
    list_prefetch_victims(contents, id);
    return sketch_estimate(sketch, entry->record.key);
}

/* A candidate that wins leaves the window when the incoming entry is added. */
static RecordId victim(Contents *contents, void *state, uint64_t incoming)
{
    Parts *parts = state;
    follow_capacity(contents, parts);
    const Segment *window = &parts->segments[PART_WINDOW];
    const RecordId candidate = window->list.oldest;
    const RecordId resident = oldest_resident(parts);
    if (resident == NO_RECORD)
        return candidate;
    if (candidate == NO_RECORD ||
        contents_weigh(contents, window->bulk) + incoming <= parts->window_capacity)
        return resident;
    return uses_of(contents, &parts->sketch, candidate) >
                   uses_of(contents, &parts->sketch, resident)
               ? resident
               : candidate;
}

static void prefetch(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                     size_t count)
{
    const Parts *parts = (const void *)contents->policy_states;
    for (size_t i = 0; i < count; i++)
        sketch_prefetch(&parts[nodes[i]].sketch, keys[i]);
}

const Policy POLICY_WTINYLFU = {
    .name = "wtinylfu",
    .help = "A new entry soon has to have been used more often than an old one to take its place. "
            "It resists scans, and adapts to traffic that favours recent keys, as Caffeine does.",
    .state_size = sizeof(Parts),
    .relinks = true,
    .added = added,
    .touched = touched,
    .removed = removed,
    .victim = victim,
    .prefetch = prefetch,
};
