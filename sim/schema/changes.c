#include "schema/changes.h"

#include <assert.h>
#include <string.h>

void patch_apply(const Patch *patch, void *settings)
{
    assert(patch->bytes || patch->size == 0);
    memcpy((char *)settings + patch->offset, patch->bytes, patch->size);
}

bool changes_step(Changes changes, size_t *position, void *settings)
{
    assert(*position <= changes.count);
    if (*position == changes.count)
        return false;
    const int64_t instant = changes.list[*position].at;
    for (; *position < changes.count && changes.list[*position].at == instant; ++*position)
        patch_apply(changes.list[*position].patch, settings);
    return true;
}
