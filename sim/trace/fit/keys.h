/* Fits a Zipf distribution and some celebrities to the request counts of a trace's keys. */
#pragma once

#include "keys/key_list.h"

#include <stdbool.h>

enum { FIT_MAX_CELEBRITIES = 16 };

typedef struct KeysFit {
    uint64_t count; /* includes keys never asked for, and excludes the celebrities */
    bool is_count_known;
    double zipf;
    size_t celebrity_count;
    ListedKey celebrities[FIT_MAX_CELEBRITIES];
} KeysFit;

KeysFit fit_keys(const KeyList *keys);
