/* The Zipf keys and celebrities that best explain how often each key of a trace was asked for. */
#pragma once

#include "keys/key_list.h"

#include <stdbool.h>

enum { FIT_MAX_CELEBRITIES = 16 };

typedef struct KeysFit {
    uint64_t count; /* those never asked for included, and the celebrities apart */
    bool is_count_known;
    double zipf;
    size_t celebrity_count;
    ListedKey celebrities[FIT_MAX_CELEBRITIES];
} KeysFit;

KeysFit fit_keys(const KeyList *keys);
