#include "tiers/filter/filter_spec.h"

#include "theory/filters.h"

#include <math.h>

/* Every key is actually added to the filter, in every replication. */
#define MAX_KEYS 1e10

/* Shorter fingerprints have too few other buckets to move to, and cannot reach CUCKOO_LOAD. */
enum { SHORTEST_FINGERPRINT = 6, LONGEST_FINGERPRINT = 32 };

static const char *const TYPES[] = {"bloom", "counting", "cuckoo", NULL};

const Setting FILTER_SETTINGS[] = {
    {SETTING(FilterSpec, type, "type", TYPE_CHOICE), .default_text = "bloom", .choices = TYPES,
     .help = "`counting` and `cuckoo` can forget a deleted key, and `bloom` cannot."},
    {SETTING(FilterSpec, holds, "holds", TYPE_COUNT), .max = MAX_KEYS,
     .help = "How many keys are in it at the start: by default, all those of the workloads. More "
             "are keys that nobody asks for."},
    {SETTING(FilterSpec, sized_for, "sized_for", TYPE_COUNT), .min = 1,
     .help = "How many keys it is built for; by default, as many as it `holds`."},
    {SETTING(FilterSpec, false_positives, "false_positives", TYPE_SHARE), .default_text = "1%",
     .min = 1e-8, .max = 0.99,
     .help = "The share of absent keys that it may let through, when it has `sized_for` keys."},
    {SETTING(FilterSpec, bits_per_item, "bits_per_item", TYPE_NUMBER), .min = 0.01, .max = 128,
     .help = "Its size, instead of `false_positives`. In a counting filter each of these is a "
             "4-bit counter."},
    {SETTING(FilterSpec, hashes, "hashes", TYPE_COUNT), .min = 1, .max = 128,
     .help = "With `bits_per_item`, how many of them each key sets; by default, the best number."},
    {0},
};

uint64_t filter_holds(const TierSpec *tier)
{
    return value_get(tier->source, "holds") ? filter_spec(tier)->holds : tier->keys.key_count;
}

uint64_t filter_sized_for(const TierSpec *tier)
{
    const uint64_t given = filter_spec(tier)->sized_for;
    return given > 0 ? given : MAX(filter_holds(tier), 1);
}

static unsigned fingerprint_bits(const FilterSpec *spec)
{
    if (spec->bits_per_item > 0)
        return (unsigned)(spec->bits_per_item * CUCKOO_LOAD + 1e-9);
    return MAX(cuckoo_fingerprint_bits(spec->false_positives), SHORTEST_FINGERPRINT);
}

/* The load at which insertion into a small table fails varies widely, so it gets more room. */
static CellShape cuckoo_shape(const FilterSpec *spec, double keys)
{
    const double slots = fmax(keys / CUCKOO_LOAD, keys / 0.97 + 3 * sqrt(keys));
    return (CellShape){ceil(slots / CUCKOO_BUCKET_SLOTS) * CUCKOO_BUCKET_SLOTS,
                       fingerprint_bits(spec), 0};
}

CellShape filter_shape(const TierSpec *tier)
{
    const FilterSpec *spec = filter_spec(tier);
    const double keys = (double)filter_sized_for(tier);
    if (spec->type == FILTER_CUCKOO)
        return cuckoo_shape(spec, keys);
    const double each =
        spec->bits_per_item > 0 ? spec->bits_per_item : bloom_bits_per_item(spec->false_positives);
    return (CellShape){fmax(round(each * keys), 1),
                       spec->type == FILTER_COUNTING ? COUNTER_BITS : 1,
                       spec->hashes > 0 ? (unsigned)spec->hashes : bloom_best_hashes(each)};
}

double filter_bytes(const TierSpec *tier)
{
    const CellShape shape = filter_shape(tier);
    return ceil(shape.count * shape.bits / 8);
}

static void check_cuckoo(Reader *reader, const TierSpec *tier)
{
    settings_forbid(reader, tier->source, "hashes", "with 'type: cuckoo', which always has two");
    const unsigned bits = fingerprint_bits(filter_spec(tier));
    if (bits < SHORTEST_FINGERPRINT || bits > LONGEST_FINGERPRINT)
        reader_fail(reader, value_locate(tier->source, "bits_per_item"),
                    "'bits_per_item' gives 'type: cuckoo' fingerprints of %u bits, and it needs %d "
                    "to %d; write from 6.4 to 34",
                    bits, SHORTEST_FINGERPRINT, LONGEST_FINGERPRINT);
}

void filter_spec_check(Reader *reader, const TierSpec *tier)
{
    const FilterSpec *spec = filter_spec(tier);
    if (spec->bits_per_item > 0)
        settings_forbid(reader, tier->source, "false_positives",
                        "with 'bits_per_item', which sets the size too");
    if (spec->type == FILTER_CUCKOO)
        check_cuckoo(reader, tier);
    else if (spec->bits_per_item == 0)
        settings_forbid(reader, tier->source, "hashes",
                        "without 'bits_per_item', as 'false_positives' picks the best number");
    if ((double)filter_holds(tier) > MAX_KEYS)
        reader_fail(reader, tier->source->at,
                    "'%s' would hold all %s keys of 'keys.count', and 'holds' is at most %s; use "
                    "fewer",
                    tier->name, unit_format(UNIT_COUNT, (double)tier->keys.key_count).text,
                    unit_format(UNIT_COUNT, MAX_KEYS).text);
}
