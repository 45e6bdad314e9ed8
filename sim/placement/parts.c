#include "placement/parts.h"

#include "keys/key_text.h"
#include "placement/owners.h"

#include <stdio.h>
#include <string.h>

/* Places the sub-keys KEY#0, KEY#1 and so on. */
static void place_suffixed(const Placement *placement, uint64_t key, uint32_t *nodes,
                           uint32_t count)
{
    enum { SUFFIX_BYTES = 12 };
    char buffer[KEY_TEXT_ROOM];
    const KeyText prefix = key_text(placement->layout.keys, key, buffer);
    char *bytes = memcpy(MEMORY_NEW(placement->memory, char, prefix.length + SUFFIX_BYTES),
                         prefix.bytes, prefix.length);
    for (uint32_t part = 0; part < count; part++) {
        const int suffix = snprintf(bytes + prefix.length, SUFFIX_BYTES, "#%u", part);
        owners_of_texts(placement, &(KeyText){bytes, prefix.length + (size_t)suffix}, &nodes[part],
                        1);
    }
    memory_free(placement->memory, bytes);
}

/* If the placement keeps neighbouring keys together, adjacent sub-keys would share a node. They are
 * then spaced evenly over the key space, as a salt at the front of the key would do. */
static uint64_t number_of_part(const Placement *placement, uint64_t key, uint32_t part,
                               uint32_t count)
{
    const KeySpace *space = placement->layout.keys;
    if (!placement->keeps_order)
        return key * count + part;
    uint64_t position = 0;
    key_space_find(space, key, &position);
    const uint64_t offset = (uint64_t)((Wide)space->key_count * part / count);
    return key_space_key(space, (position + offset) % space->key_count);
}

void parts_place_sub_keys(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count)
{
    if (placement->scheme->hash_texts) {
        place_suffixed(placement, key, nodes, count);
        return;
    }
    for (uint32_t part = 0; part < count; part++)
        nodes[part] = placement_owner(placement, number_of_part(placement, key, part, count));
}

void parts_place_copies(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count)
{
    const uint32_t distinct = MIN(count, placement->layout.member_count);
    placement_replicas(placement, key, nodes, distinct);
    for (uint32_t copy = distinct; copy < count; copy++)
        nodes[copy] = nodes[copy - distinct];
}
