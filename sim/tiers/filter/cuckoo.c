/* A cuckoo filter. A key's fingerprint lies in one of two buckets, either of which gives the other,
 * so it can be moved to make room without knowing the key. */
#include "theory/filters.h"
#include "tiers/filter/cells.h"

enum { SLOTS = CUCKOO_BUCKET_SLOTS, EMPTY = 0, MAX_MOVES = 500, PREFETCH_AHEAD = 16 };

/* A fingerprint, and one of its buckets. */
typedef struct Print {
    uint64_t value;
    uint64_t bucket;
} Print;

static inline uint64_t word_at(const Cells *cells, uint64_t index)
{
    uint64_t word = 0;
    memcpy(&word, cell_address(cells, index), sizeof word);
    return GUINT64_FROM_LE(word);
}

static inline uint64_t slot_value(const Cells *cells, uint64_t index)
{
    return word_at(cells, index) >> cell_shift(cells, index) & cell_largest(cells);
}

static inline void set_slot(const Cells *cells, uint64_t index, uint64_t value)
{
    const uint64_t change = (slot_value(cells, index) ^ value) << cell_shift(cells, index);
    const uint64_t word = GUINT64_TO_LE(word_at(cells, index) ^ change);
    memcpy(cell_address(cells, index), &word, sizeof word);
}

static inline Print print_of(const Cells *cells, uint64_t key)
{
    const uint64_t hash = cells_hash(cells, key);
    return (Print){1 + scale_bits(hash_number(hash), cell_largest(cells)),
                   scale_bits(hash, cells->count / SLOTS)};
}

/* The two add up to a hash of the fingerprint, which works for any number of buckets. */
static inline uint64_t other_bucket(const Cells *cells, Print print)
{
    const uint64_t buckets = cells->count / SLOTS;
    const uint64_t sum = scale_bits(cells_hash(cells, print.value), buckets);
    return sum - print.bucket + (sum < print.bucket ? buckets : 0);
}

/* A bit for each of the bucket's slots that has this value. */
static inline unsigned matches(const Cells *cells, uint64_t bucket, uint64_t value)
{
    unsigned found = 0;
    for (unsigned slot = 0; slot < SLOTS; slot++)
        found |= (unsigned)(slot_value(cells, bucket * SLOTS + slot) == value) << slot;
    return found;
}

static inline bool replace(const Cells *cells, uint64_t bucket, uint64_t old, uint64_t value)
{
    const unsigned found = matches(cells, bucket, old);
    if (found)
        set_slot(cells, bucket * SLOTS + (unsigned)__builtin_ctz(found), value);
    return found;
}

/* Takes a slot in the print's full bucket, from a fingerprint that has room elsewhere if there is
 * one. Returns the fingerprint that is then left without a slot, which may be EMPTY. */
static Print displace(Cells *cells, Print print)
{
    const uint64_t first = print.bucket * SLOTS;
    Print moved[SLOTS];
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        moved[slot] = (Print){slot_value(cells, first + slot), print.bucket};
        moved[slot].bucket = other_bucket(cells, moved[slot]);
        memory_prefetch(cell_address(cells, moved[slot].bucket * SLOTS));
    }
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        if (replace(cells, moved[slot].bucket, EMPTY, moved[slot].value)) {
            set_slot(cells, first + slot, print.value);
            return (Print){EMPTY, 0};
        }
    }
    const uint64_t slot = random_below(&cells->random, SLOTS);
    set_slot(cells, first + slot, print.value);
    return moved[slot];
}

/* Taking the emptier bucket keeps them even, which saves most moves. Slots fill from the lowest, so
 * that is the one with the larger mask. */
static void add_key(Cells *cells, uint64_t key)
{
    Print print = print_of(cells, key);
    const uint64_t other = other_bucket(cells, print);
    if (matches(cells, other, EMPTY) > matches(cells, print.bucket, EMPTY))
        print.bucket = other;
    if (replace(cells, print.bucket, EMPTY, print.value))
        return;
    for (int moves = 0; print.value != EMPTY && moves < MAX_MOVES; moves++)
        print = displace(cells, print);
    cells->is_full = print.value != EMPTY;
}

static void prefetch(const Cells *cells, uint64_t key)
{
    const Print print = print_of(cells, key);
    memory_prefetch(cell_address(cells, print.bucket * SLOTS));
    memory_prefetch(cell_address(cells, other_bucket(cells, print) * SLOTS));
}

static void add(Cells *cells, const uint64_t *keys, size_t count)
{
    for (size_t i = 0; i < count && !cells->is_full; i++) {
        if (i + PREFETCH_AHEAD < count)
            prefetch(cells, keys[i + PREFETCH_AHEAD]);
        add_key(cells, keys[i]);
    }
}

static void remove_key(Cells *cells, uint64_t key)
{
    const Print print = print_of(cells, key);
    if (!replace(cells, print.bucket, print.value, EMPTY))
        replace(cells, other_bucket(cells, print), print.value, EMPTY);
}

static bool may_have(const Cells *cells, uint64_t key)
{
    const Print print = print_of(cells, key);
    return cells->is_full || matches(cells, print.bucket, print.value) ||
           matches(cells, other_bucket(cells, print), print.value);
}

const CellRules CUCKOO_RULES = {add, remove_key, may_have, prefetch};
