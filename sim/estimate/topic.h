/* A topic of `herdsim estimate`: one back-of-the-envelope calculation, with its options. Each topic
 * is one file, and is listed in topics.c. */
#pragma once

#include "estimate/draft.h"
#include "estimate/worksheet.h"
#include "schema/setting.h"

typedef struct Topic {
    const char *name;
    const char *summary;
    const char *example; /* its options */
    const Setting *settings;
    size_t input_size;
    /* Reports inputs that do not go together. `given` is their map. Optional. */
    bool (*check)(Reader *reader, const Value *given, const void *input);
    void (*calculate)(Worksheet *sheet, const void *input);
    /* Writes a scenario that tests the figures. NULL if nothing here can be simulated. */
    void (*draft)(ScenarioDraft *draft, const void *input);
} Topic;

extern const Topic *const TOPICS[]; /* ended by NULL */

#define REQUIRED_POSITIVE .traits = (SETTING_REQUIRED | SETTING_POSITIVE)
#define SETTING_PEAK(Inputs)                                                                       \
    SETTING(Inputs, peak, "peak", TYPE_FACTOR), .default_text = "1x", .min = 1,                    \
                                                .help = "The peak as a multiple of the mean"
#define SETTING_HEADROOM(Inputs)                                                                   \
    SETTING(Inputs, headroom, "headroom", TYPE_SHARE),                                             \
        .default_text = "20%", .max = 0.99, .help = "The share of each node to keep free"
