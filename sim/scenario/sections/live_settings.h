/* From a path in a `set` event to the bytes of a component that it changes. */
#pragma once

#include "model/model.h"

typedef struct LiveSettingResolver {
    Reader *reader;
    const Value *root;
    Model *model;
} LiveSettingResolver;

/* For Planner.resolve, with a LiveSettingResolver as the context. It reads the component again with
 * the new value, which checks that as any other would be. */
bool live_setting_resolve(void *context, const Item *change, Assignment *assignment);
