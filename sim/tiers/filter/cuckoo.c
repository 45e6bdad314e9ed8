/* A cuckoo filter (Fan and others, 2014). A key's fingerprint lies in one of two buckets. Either
 * bucket can be computed from the other, so a fingerprint can be moved to make room without knowing
 * its key. */
#include "theory/filters.h"
#include "tiers/filter/cells.h"

enum { SLOTS = CUCKOO_BUCKET_SLOTS, EMPTY = 0, MAX_MOVES = 500, PREFETCH_AHEAD = 16 };

/* A fingerprint, and one of its buckets. */
typedef struct Fingerprint {
    uint64_t value;
    uint64_t bucket;
} Fingerprint;

static inline uint64_t word_at(const FilterCells *cells, uint64_t index)
{
    uint64_t word = 0;
    memcpy(&word, cell_address(cells, index), sizeof word);
    return GUINT64_FROM_LE(word);
}

static inline uint64_t slot_value(const FilterCells *cells, uint64_t index)
{
    return word_at(cells, index) >> cell_shift(cells, index) & cell_max(cells);
}

static inline void set_slot(const FilterCells *cells, uint64_t index, uint64_t value)
{
    const uint64_t change = (slot_value(cells, index) ^ value) << cell_shift(cells, index);
    const uint64_t word = GUINT64_TO_LE(word_at(cells, index) ^ change);
    memcpy(cell_address(cells, index), &word, sizeof word);
}

static inline Fingerprint fingerprint_of(const FilterCells *cells, uint64_t key)
{
    const uint64_t hash = cells_hash(cells, key);
    return (Fingerprint){1 + scale_bits(hash_number(hash), cell_max(cells)),
                         scale_bits(hash, cells->count / SLOTS)};
}

/* The two buckets add up to a hash of the fingerprint. Unlike the paper's XOR, this works for any
 * number of buckets. */
static inline uint64_t other_bucket(const FilterCells *cells, Fingerprint fingerprint)
{
    const uint64_t buckets = cells->count / SLOTS;
    const uint64_t sum = scale_bits(cells_hash(cells, fingerprint.value), buckets);
    return sum - fingerprint.bucket + (sum < fingerprint.bucket ? buckets : 0);
}

/* A bit for each of the bucket's slots that has this value. */
static inline unsigned matches(const FilterCells *cells, uint64_t bucket, uint64_t value)
{
    unsigned found = 0;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        found |= (unsigned)(slot_value(cells, bucket * SLOTS + slot) == value) << slot;
    return found;
}

static inline bool replace(const FilterCells *cells, uint64_t bucket, uint64_t old, uint64_t value)
{
    const unsigned found = matches(cells, bucket, old);
    if (found)
        set_slot(cells, bucket * SLOTS + (unsigned)__builtin_ctz(found), value);
    return found;
}

/* Puts a fingerprint into its full bucket by displacing another, if possible one that has room in
 * its other bucket. Returns the fingerprint that is then left without a slot, which may be EMPTY.
 */
static Fingerprint displace(FilterCells *cells, Fingerprint fingerprint)
{
    const uint64_t first = fingerprint.bucket * SLOTS;
    Fingerprint moved[SLOTS];
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        moved[slot] = (Fingerprint){slot_value(cells, first + slot), fingerprint.bucket};
        moved[slot].bucket = other_bucket(cells, moved[slot]);
        memory_prefetch(cell_address(cells, moved[slot].bucket * SLOTS));
    }
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        if (replace(cells, moved[slot].bucket, EMPTY, moved[slot].value)) {
            set_slot(cells, first + slot, fingerprint.value);
            return (Fingerprint){EMPTY, 0};
        }
    }
    const uint64_t slot = random_below(&cells->random, SLOTS);
    set_slot(cells, first + slot, fingerprint.value);
    return moved[slot];
}

/* Taking the emptier bucket keeps them even, which saves most moves. Slots fill from the lowest, so
 * that is the one with the larger mask. */
static void add_key(FilterCells *cells, uint64_t key)
{
    Fingerprint fingerprint = fingerprint_of(cells, key);
    const uint64_t other = other_bucket(cells, fingerprint);
    if (matches(cells, other, EMPTY) > matches(cells, fingerprint.bucket, EMPTY))
        fingerprint.bucket = other;
    if (replace(cells, fingerprint.bucket, EMPTY, fingerprint.value))
        return;
    for (int moves = 0; fingerprint.value != EMPTY && moves < MAX_MOVES; moves++)
        fingerprint = displace(cells, fingerprint);
    cells->is_full = fingerprint.value != EMPTY;
}

static void prefetch(const FilterCells *cells, uint64_t key)
{
    const Fingerprint fingerprint = fingerprint_of(cells, key);
    memory_prefetch(cell_address(cells, fingerprint.bucket * SLOTS));
    memory_prefetch(cell_address(cells, other_bucket(cells, fingerprint) * SLOTS));
}

static void add(FilterCells *cells, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count && !cells->is_full; i++) {
        if (i + PREFETCH_AHEAD < count)
            prefetch(cells, keys[i + PREFETCH_AHEAD]);
        add_key(cells, keys[i]);
    }
}

static void remove_key(FilterCells *cells, uint64_t key)
{
    const Fingerprint fingerprint = fingerprint_of(cells, key);
    if (!replace(cells, fingerprint.bucket, fingerprint.value, EMPTY))
        replace(cells, other_bucket(cells, fingerprint), fingerprint.value, EMPTY);
}

static bool may_contain(const FilterCells *cells, uint64_t key)
{
    const Fingerprint fingerprint = fingerprint_of(cells, key);
    return cells->is_full || matches(cells, fingerprint.bucket, fingerprint.value) ||
           matches(cells, other_bucket(cells, fingerprint), fingerprint.value);
}

const FilterOps CUCKOO_OPS = {add, remove_key, may_contain, prefetch};
