/* The changes that `set` events make to one component's settings during a run. */
#pragma once

#include "schema/value.h"

#include <stdbool.h>
#include <stdint.h>

/* New bytes for a part of a component's settings. */
typedef struct Patch {
    size_t offset;
    size_t size; /* 0 for none */
    const void *bytes;
    const char *setting; /* its path within the component, as the event wrote it */
    const Item *written; /* the event's own path and value */
} Patch;

typedef struct TimedPatch {
    int64_t at;
    const Patch *patch;
} TimedPatch;

/* In time order. Those at time 0 are part of the component's first settings already. */
typedef struct Changes {
    const TimedPatch *list;
    size_t count;
} Changes;

void patch_apply(const Patch *patch, void *settings);

/* Whether the settings differ at any time from what they start as. */
static inline bool changes_come_later(Changes changes)
{
    return changes.count > 0 && changes.list[changes.count - 1].at > 0;
}

/* Applies to `settings` all the changes of the next instant that has any. Begin with a copy of the
 * initial settings and with `*position` at 0. Returns false when no change is left. */
bool changes_step(Changes changes, size_t *position, void *settings);
