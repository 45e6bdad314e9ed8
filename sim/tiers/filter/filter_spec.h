/* The settings of a filter, and the size that follows from them. */
#pragma once

#include "tiers/filter/cells.h"
#include "tiers/tier_spec.h"

typedef enum FilterType { FILTER_BLOOM, FILTER_COUNTING, FILTER_CUCKOO } FilterType;

/* 0 where a setting has no default of its own and was not given. */
typedef struct FilterSpec {
    FilterType type;
    uint64_t holds;
    uint64_t sized_for;
    double false_positives;
    double bits_per_item;
    uint64_t hashes;
} FilterSpec;

extern const Setting FILTER_SETTINGS[];

static inline const FilterSpec *filter_spec(const TierSpec *spec)
{
    static_assert(sizeof(FilterSpec) <= sizeof spec->options, "a filter's settings must fit");
    return (const void *)spec->options;
}

void filter_spec_check(Reader *reader, const TierSpec *tier);

uint64_t filter_holds(const TierSpec *tier);
uint64_t filter_sized_for(const TierSpec *tier);
CellShape filter_shape(const TierSpec *tier);
double filter_bytes(const TierSpec *tier);
