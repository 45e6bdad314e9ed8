/* Prints the result of `herdsim place`. `censuses` has one element for each of the query's schemes.
 */
#pragma once

#include "cli/place/query.h"
#include "report/format/sheet.h"

/* A line for each key of the censuses' last batch, with its node in each. */
void place_print_owners(const PlaceQuery *query, PlacementCensus *const *censuses,
                        const KeyText *keys, size_t count, bool to_terminal);

/* `source` says where the keys came from; NULL if they are synthetic. */
void place_print_summary(const PlaceQuery *query, PlacementCensus *const *censuses,
                         const char *source, Format format);
