/* Maglev hashing (Eisenbud and others): nodes take turns to claim the entries of a table, each in
 * its own order of preference. */
#include "placement/round_robin.h"

typedef struct MaglevOptions {
    uint64_t entries;
} MaglevOptions;

static const Setting SETTINGS[] = {
    {SETTING(MaglevOptions, entries, "entries", TYPE_COUNT), .default_text = "65537", .min = 2,
     .max = 1e7, .help = "The size of the table: a prime, best over 100 times the count of nodes."},
    {0},
};

static bool is_prime(uint64_t number)
{
    for (uint64_t factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return false;
    return true;
}

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    const MaglevOptions *options = (const void *)layout->spec->options;
    uint64_t fitting = MAX(options->entries, layout->member_count);
    while (!is_prime(fitting))
        fitting++;
    return fitting == options->entries ||
           reader_fail(reader, at,
                       "Maglev's 'entries' must be a prime, and no fewer than the nodes; the next "
                       "is %" G_GUINT64_FORMAT,
                       fitting);
}

typedef struct Preference {
    uint32_t entry;
    uint32_t skip;
} Preference;

static void *build(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    const uint32_t size = (uint32_t)((const MaglevOptions *)placement_options(placement))->entries;
    Preference *preferences = MEMORY_NEW(placement->memory, Preference, layout->member_count);
    for (uint32_t i = 0; i < layout->member_count; i++) {
        Random random = random_stream(layout->seed, layout->members[i].name);
        preferences[i].entry = (uint32_t)random_below(&random, size);
        preferences[i].skip = (uint32_t)random_below(&random, size - 1) + 1;
    }
    uint32_t *table = placement_alloc(placement, size, sizeof *table);
    bool *is_taken = MEMORY_NEW(placement->memory, bool, size);
    RoundRobin *rotation = round_robin_create(placement);
    for (uint32_t left = size; left > 0; left--) {
        const uint32_t member = round_robin_next(rotation);
        Preference next = preferences[member];
        while (is_taken[next.entry]) {
            next.entry += next.skip;
            next.entry -= next.entry >= size ? size : 0;
        }
        is_taken[next.entry] = true;
        table[next.entry] = layout->members[member].node;
        preferences[member] = next;
    }
    memory_free(placement->memory, is_taken);
    memory_free(placement->memory, preferences);
    halt_count_setup(placement->memory->halt, size);
    return table;
}

static LayoutCost cost(const PlacementLayout *layout)
{
    const double entries =
        (double)((const MaglevOptions *)(const void *)layout->spec->options)->entries;
    const double bytes = entries * sizeof(uint32_t);
    return (LayoutCost){bytes + entries * sizeof(bool), bytes, entries, entries, entries};
}

static void owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    const uint64_t size = ((const MaglevOptions *)placement_options(placement))->entries;
    const uint32_t *table = placement->state;
    for (size_t i = 0; i < count; i++)
        nodes[i] = table[scale_bits(hash_number(keys[i]), size)];
}

const Scheme SCHEME_MAGLEV = {
    .name = "maglev",
    .help = "A table that the nodes fill in turns. It is even, and a change moves a few keys "
            "needlessly.",
    .settings = SETTINGS,
    .weighted = true,
    .check = check,
    .build = build,
    .cost = cost,
    .owners = owners,
};
