/* Each policy beside a naive model of it: plain arrays, oldest first, and exact counts. */
#include "tiers/cache/eviction/policy.h"
#include "tiers/cache/eviction/sketch.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { KEYS = 160, NODES = 2, STEPS = 20000 };

typedef struct Queue {
    int keys[KEYS];
    int count;
} Queue;

typedef struct Naive {
    const char *policy;
    uint64_t capacity;
    /* S3-FIFO: small and main. W-TinyLFU: window, probation and protected. */
    Queue queues[3];
    uint64_t weights[KEYS]; /* 0 for a key that is not held */
    int uses[KEYS];
    int hand; /* a position */
    int evictions;
    int evicted_at[KEYS]; /* 0 for no ghost */
    int ghost_span;
    int uses_since_halving;
    /* W-TinyLFU's hill climber. */
    int64_t window_gain;
    int sample_misses;
    double previous_hit_ratio;
    double step; /* as a share of the capacity; 0 before the first */
} Naive;

static bool is(const Naive *naive, const char *policy)
{
    return strcmp(naive->policy, policy) == 0;
}

static int position_in(const Queue *queue, int key)
{
    for (int i = 0; i < queue->count; i++)
        if (queue->keys[i] == key)
            return i;
    return -1;
}

static int queue_of(const Naive *naive, int key)
{
    int queue = 0;
    while (position_in(&naive->queues[queue], key) < 0)
        queue++;
    return queue;
}

static uint64_t weight_of(const Naive *naive, int queue)
{
    uint64_t weight = 0;
    for (int i = 0; i < naive->queues[queue].count; i++)
        weight += naive->weights[naive->queues[queue].keys[i]];
    return weight;
}

static int entries_of(const Naive *naive)
{
    return naive->queues[0].count + naive->queues[1].count + naive->queues[2].count;
}

static void take_out(Naive *naive, int key)
{
    Queue *queue = &naive->queues[queue_of(naive, key)];
    const int at = position_in(queue, key);
    memmove(queue->keys + at, queue->keys + at + 1, (size_t)(--queue->count - at) * sizeof(int));
    naive->hand -= at < naive->hand;
    if (naive->hand == queue->count)
        naive->hand = 0;
}

static void push(Naive *naive, int queue, int key)
{
    naive->queues[queue].keys[naive->queues[queue].count++] = key;
}

static void move_to(Naive *naive, int queue, int key)
{
    take_out(naive, key);
    push(naive, queue, key);
}

static int oldest(const Naive *naive, int queue)
{
    return naive->queues[queue].keys[0];
}

static uint64_t total_weight(const Naive *naive)
{
    return weight_of(naive, 0) + weight_of(naive, 1) + weight_of(naive, 2);
}

static uint64_t window_of(const Naive *naive)
{
    return (naive->capacity + 99) / 100 + (uint64_t)naive->window_gain;
}

static uint64_t protected_of(const Naive *naive)
{
    const uint64_t rest = naive->capacity - (naive->capacity + 99) / 100;
    return rest - rest / 5 - (uint64_t)naive->window_gain;
}

static void spill_to_probation(Naive *naive, int queue, uint64_t max)
{
    while (weight_of(naive, queue) > max && naive->queues[queue].count > 1)
        move_to(naive, 1, oldest(naive, queue));
}

static void naive_climb(Naive *naive, double hit_ratio)
{
    const double change = hit_ratio - naive->previous_hit_ratio;
    const double step = (naive->step == 0 ? -0.0625 : naive->step) * (change < 0 ? -1 : 1);
    naive->previous_hit_ratio = hit_ratio;
    naive->step = fabs(change) >= 0.05 ? copysign(0.0625, step) : 0.98 * step;
    const int64_t gain = CLAMP((int64_t)(step * (double)naive->capacity),
                               1 - (int64_t)window_of(naive), (int64_t)protected_of(naive));
    naive->window_gain += gain;
    if (step < 0) {
        spill_to_probation(naive, 0, window_of(naive));
        return;
    }
    spill_to_probation(naive, 2, protected_of(naive));
    const uint64_t wanted = weight_of(naive, 0) + (uint64_t)gain;
    while (weight_of(naive, 0) < wanted && naive->queues[0].count < entries_of(naive))
        move_to(naive, 0, oldest(naive, naive->queues[1].count > 0 ? 1 : 2));
}

static void count_frequency(Naive *naive, int key)
{
    naive->uses[key] = MIN(naive->uses[key] + 1, 15);
    if (++naive->uses_since_halving < 10 * MAX(entries_of(naive), 16))
        return;
    if (total_weight(naive) >= naive->capacity / 2)
        naive_climb(naive, 1 - (double)naive->sample_misses / naive->uses_since_halving);
    naive->uses_since_halving = naive->sample_misses = 0;
    for (int i = 0; i < KEYS; i++)
        naive->uses[i] /= 2;
}

static void naive_hit(Naive *naive, int key)
{
    if (is(naive, "lru"))
        move_to(naive, 0, key);
    if (is(naive, "clock") || is(naive, "sieve"))
        naive->uses[key] = 1;
    if (is(naive, "s3fifo"))
        naive->uses[key] = MIN(naive->uses[key] + 1, 3);
    if (!is(naive, "wtinylfu"))
        return;
    const int queue = queue_of(naive, key);
    move_to(naive, queue == 0 ? 0 : 2, key);
    if (queue == 1)
        spill_to_probation(naive, 2, protected_of(naive));
    count_frequency(naive, key);
}

static int second_chance_victim(Naive *naive, int queue)
{
    while (naive->uses[oldest(naive, queue)] > 0) {
        naive->uses[oldest(naive, queue)]--;
        move_to(naive, queue, oldest(naive, queue));
    }
    return oldest(naive, queue);
}

static int sieve_victim(Naive *naive)
{
    const Queue *queue = &naive->queues[0];
    for (; naive->uses[queue->keys[naive->hand]]; naive->hand = (naive->hand + 1) % queue->count)
        naive->uses[queue->keys[naive->hand]] = 0;
    return queue->keys[naive->hand];
}

static int s3fifo_victim(Naive *naive)
{
    const bool is_main_full = weight_of(naive, 1) > naive->capacity - naive->capacity / 10;
    while (!is_main_full && naive->queues[0].count > 0) {
        const int key = oldest(naive, 0);
        if (naive->uses[key] < 2) {
            naive->evicted_at[key] = ++naive->evictions;
            naive->ghost_span = entries_of(naive) * 9 / 10;
            return key;
        }
        naive->uses[key] = 0;
        move_to(naive, 1, key);
    }
    return second_chance_victim(naive, 1);
}

static int wtinylfu_victim(const Naive *naive, uint64_t incoming)
{
    if (naive->queues[0].count == entries_of(naive))
        return oldest(naive, 0);
    const int resident = oldest(naive, naive->queues[1].count > 0 ? 1 : 2);
    if (naive->queues[0].count == 0 || weight_of(naive, 0) + incoming <= window_of(naive))
        return resident;
    return naive->uses[oldest(naive, 0)] > naive->uses[resident] ? resident : oldest(naive, 0);
}

static int naive_victim(Naive *naive, uint64_t incoming)
{
    if (is(naive, "sieve"))
        return sieve_victim(naive);
    if (is(naive, "s3fifo"))
        return s3fifo_victim(naive);
    if (is(naive, "wtinylfu"))
        return wtinylfu_victim(naive, incoming);
    return is(naive, "clock") ? second_chance_victim(naive, 0) : oldest(naive, 0);
}

static void naive_remove(Naive *naive, int key)
{
    if (naive->weights[key] > 0)
        take_out(naive, key);
    naive->weights[key] = 0;
}

static void naive_add(Naive *naive, int key, uint64_t weight)
{
    if (weight > naive->capacity)
        return;
    while (total_weight(naive) + weight > naive->capacity)
        naive_remove(naive, naive_victim(naive, weight));
    const bool is_ghost =
        naive->evicted_at[key] > 0 && naive->evictions - naive->evicted_at[key] < naive->ghost_span;
    naive->evicted_at[key] = 0;
    naive->weights[key] = weight;
    push(naive, is_ghost ? 1 : 0, key);
    if (!is(naive, "wtinylfu")) {
        naive->uses[key] = 0;
        return;
    }
    spill_to_probation(naive, 0, window_of(naive));
    naive->sample_misses++;
    count_frequency(naive, key);
}

/* Keys, capacities and sizes are such that a node holds under 64 entries, so that the real
 * policies' ghosts and counts are exact too. */
static void compare(const Policy *policy, Capacity capacity, uint64_t keys)
{
    Halt halt = {0};
    Memory memory;
    memory_open(&memory, &halt, SIZE_MAX);
    g_autofree TierSpec *tier = g_new0(TierSpec, 1);
    tier->node_list.count = NODES;
    tier->placement.scheme = SCHEMES[0];
    *(CacheSpec *)(void *)tier->options = (CacheSpec){.capacity = capacity, .eviction = policy};
    Contents contents;
    contents_open(&contents, &memory, tier, false);
    g_autofree Naive *naives = g_new0(Naive, NODES);
    Random random = random_stream(capacity.max, policy->name);

    for (int step = 0; step < STEPS; step++) {
        const uint32_t node = (uint32_t)random_below(&random, NODES);
        const uint64_t key = random_below(&random, 1 + random_below(&random, keys));
        /* Now and then, a value that is larger than the node. */
        const uint32_t size = random_chance(&random, 0.01) ? 5000 : 5 + random_below(&random, 40);
        Naive *naive = &naives[node];
        naive->policy = policy->name;
        naive->capacity = capacity.max;
        const RecordId id = key_table_find(&contents.table, key, node);
        if ((id != NO_RECORD) != (naive->weights[key] > 0))
            cr_assert_fail("%s of %" G_GUINT64_FORMAT " differs at step %d", policy->name,
                           capacity.max, step);
        if (random_chance(&random, 0.05)) {
            contents_delete(&contents, key, node);
            naive_remove(naive, (int)key);
        } else if (id != NO_RECORD) {
            contents_touch(&contents, node, id);
            naive_hit(naive, (int)key);
        } else {
            contents_store(&contents, key, node, &(Fill){.size = size});
            naive_add(naive, (int)key, capacity.in_bytes ? size : 1);
        }
    }
    cr_expect_eq(contents.table.count, (size_t)(entries_of(&naives[0]) + entries_of(&naives[1])));
    memory_close(&memory);
}

Test(eviction, each_policy_matches_its_naive_model_by_entries)
{
    static const uint64_t capacities[] = {1, 2, 7, 25, 50};
    for (const Policy *const *policy = POLICIES; *policy; policy++)
        for (size_t i = 0; i < G_N_ELEMENTS(capacities); i++)
            compare(*policy, (Capacity){capacities[i], false}, 3 * capacities[i] + 2);
}

Test(eviction, each_policy_matches_its_naive_model_by_bytes)
{
    static const uint64_t capacities[] = {30, 300, 1200};
    for (const Policy *const *policy = POLICIES; *policy; policy++)
        for (size_t i = 0; i < G_N_ELEMENTS(capacities); i++)
            compare(*policy, (Capacity){capacities[i], true}, capacities[i] / 10 + 5);
}

Test(eviction, a_crowded_sketch_never_counts_too_few_and_seldom_too_many)
{
    enum { ENTRIES = 4096 };
    Halt halt = {0};
    Memory memory;
    memory_open(&memory, &halt, SIZE_MAX);
    Sketch sketch = {0};
    sketch_fit(&sketch, &memory, ENTRIES);
    for (uint64_t key = 0; key < ENTRIES; key++)
        for (uint64_t use = 0; use < key % 20; use++)
            sketch_count(&sketch, key);
    int too_many = 0;
    int too_few = 0;
    for (uint64_t key = 0; key < ENTRIES; key++) {
        too_many += sketch_estimate(&sketch, key) > MIN(key % 20, SKETCH_MAX);
        too_few += sketch_estimate(&sketch, key) < MIN(key % 20, SKETCH_MAX);
    }
    cr_expect_eq(too_few, 0);
    /* All four counters are shared with the chance (1 - e^-0.5)^4 = 2.4%, or a little more. */
    cr_expect_lt(too_many, ENTRIES / 20);
    memory_close(&memory);
}
