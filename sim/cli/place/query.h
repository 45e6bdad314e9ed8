/* Reads and validates the options of `herdsim place`. */
#pragma once

#include "placement/census.h"

/* The options as they were typed. Any may be NULL. */
typedef struct PlaceOptions {
    char **schemes;
    char *nodes;
    char *to;
    char *keys;
    char *key_format;
    char *seed;
    const char *file; /* NULL for synthetic keys */
} PlaceOptions;

typedef struct SchemeChoice {
    const char *label;
    PlacementSpec spec;
} SchemeChoice;

typedef struct PlaceQuery {
    SchemeChoice *schemes;
    size_t scheme_count;
    CensusPlan plan;
    KeySpace keys;                  /* the synthetic ones */
    const Scheme *key_range_scheme; /* a scheme that can place only synthetic keys, or NULL */
} PlaceQuery;

/* NULL after a problem. */
const PlaceQuery *place_query_read(Reader *reader, const PlaceOptions *options);
