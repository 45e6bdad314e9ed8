/* Bloom filters and counting Bloom filters. Adding a key increments several counters. A counter
 * that reaches its largest value stays there, because the number of keys that depend on it is then
 * unknown. A plain Bloom filter is the case of one-bit counters. */
#include "tiers/filter/cells.h"

/* A counter is incremented this many steps after it has been prefetched. */
enum { PREFETCH_AHEAD = 64 };

static inline uint64_t cell_of(const FilterCells *cells, uint64_t hash, unsigned which)
{
    return scale_bits(hash_number(hash + which), cells->count);
}

/* A counter never straddles a byte. */
static inline uint64_t counter(const FilterCells *cells, uint64_t index)
{
    return (uint64_t)*cell_address(cells, index) >> cell_shift(cells, index) & cell_max(cells);
}

static inline void increment_counter(FilterCells *cells, uint64_t index)
{
    const uint64_t room = cell_max(cells) - counter(cells, index);
    *cell_address(cells, index) += (unsigned char)((room > 0) << cell_shift(cells, index));
    cells->saturated += room == 1;
}

static void add(FilterCells *shared, const uint64_t *keys, size_t count)
{
    FilterCells cells = *shared; /* a local copy, so that stores to the bytes cannot alias it */
    uint64_t pending[PREFETCH_AHEAD];
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t hash = cells_hash(&cells, keys[i]);
        for (unsigned which = 0; which < cells.hashes; which++, total++) {
            uint64_t *slot = &pending[total % PREFETCH_AHEAD];
            if (total >= PREFETCH_AHEAD)
                increment_counter(&cells, *slot);
            *slot = cell_of(&cells, hash, which);
            __builtin_prefetch(cell_address(&cells, *slot));
        }
    }
    for (size_t i = 0; i < MIN(total, PREFETCH_AHEAD); i++)
        increment_counter(&cells, pending[i]);
    shared->saturated = cells.saturated;
}

static void remove_key(FilterCells *cells, uint64_t key)
{
    const uint64_t hash = cells_hash(cells, key);
    for (unsigned which = 0; which < cells->hashes; which++) {
        const uint64_t index = cell_of(cells, hash, which);
        assert_costly(counter(cells, index) > 0);
        if (counter(cells, index) < cell_max(cells))
            *cell_address(cells, index) -= (unsigned char)(1U << cell_shift(cells, index));
    }
}

static bool may_contain(const FilterCells *cells, uint64_t key)
{
    const uint64_t hash = cells_hash(cells, key);
    for (unsigned which = 0; which < cells->hashes; which++)
        if (counter(cells, cell_of(cells, hash, which)) == 0)
            return false;
    return true;
}

static void prefetch(const FilterCells *cells, uint64_t key)
{
    const uint64_t hash = cells_hash(cells, key);
    for (unsigned which = 0; which < cells->hashes; which++)
        memory_prefetch(cell_address(cells, cell_of(cells, hash, which)));
}

const FilterOps BLOOM_OPS = {add, remove_key, may_contain, prefetch};
