/* The owner cache is direct-mapped. A key's low bits select a slot. The slot holds the key's high
 * bits as a tag, and the owner plus one in place of the low bits, so that 0 means empty. */
#include "placement/owners.h"

#include "base/checks.h"
#include "keys/key_text.h"

#include <xxhash.h>

/* MIN_SLOT_BITS is enough bits for any node's index. */
enum { MIN_SLOT_BITS = 17, MAX_SLOT_BITS = 20 };

size_t owners_slot_count(const PlacementLayout *layout)
{
    const unsigned wanted = g_bit_storage(layout->keys->key_count);
    return (size_t)1 << CLAMP(wanted, MIN_SLOT_BITS, MAX_SLOT_BITS);
}

void owners_open_cache(Placement *placement)
{
    const size_t slots = owners_slot_count(&placement->layout);
    placement->owner_cache = placement_alloc(placement, slots, sizeof(uint64_t));
    placement->owner_cache_mask = slots - 1;
}

void owners_hash_keys(const Placement *placement, const uint64_t *keys, uint64_t *hashes,
                      size_t count)
{
    assert_costly(count <= OWNERS_BATCH);
    char buffers[OWNERS_BATCH][KEY_TEXT_ROOM];
    KeyText texts[OWNERS_BATCH];
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        texts[i] = key_text(placement->layout.keys, keys[i], buffers[i]);
    placement->scheme->hash_texts(placement, texts, hashes, count);
}

static void locate_uncached(const Placement *placement, const uint64_t *keys, uint32_t *nodes,
                            size_t count)
{
    uint64_t hashes[OWNERS_BATCH];
    if (placement->scheme->hash_texts) {
        owners_hash_keys(placement, keys, hashes, count);
        keys = hashes;
    }
    placement->scheme->locate(placement, keys, nodes, count);
}

static void locate_cached(const Placement *placement, const uint64_t *keys, uint32_t *nodes,
                          size_t count)
{
    uint64_t *slots = placement->owner_cache;
    const uint64_t mask = placement->owner_cache_mask;
    for (size_t i = 0; i < count; i++)
        memory_prefetch(&slots[keys[i] & mask]);

    uint8_t places[OWNERS_BATCH] = {0};
    size_t unknown = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t owner = (slots[keys[i] & mask] ^ (keys[i] & ~mask)) - 1;
        nodes[i] = (uint32_t)owner;
        places[unknown] = (uint8_t)i;
        unknown += owner >= mask;
    }
    if (unknown == 0)
        return;

    uint64_t new_keys[OWNERS_BATCH];
    uint32_t owners[OWNERS_BATCH];
    for (size_t i = 0; i < unknown; i++)
        new_keys[i] = keys[places[i]];
    locate_uncached(placement, new_keys, owners, unknown);
    for (size_t i = 0; i < unknown; i++) {
        nodes[places[i]] = owners[i];
        slots[new_keys[i] & mask] = (new_keys[i] & ~mask) | (owners[i] + 1);
    }
}

void owners_cached(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    for (size_t done = 0; done < count; done += OWNERS_BATCH) {
        const size_t batch_count = MIN(count - done, OWNERS_BATCH);
        if (placement->owner_cache)
            locate_cached(placement, keys + done, nodes + done, batch_count);
        else
            locate_uncached(placement, keys + done, nodes + done, batch_count);
    }
}

uint64_t owners_number_of(KeyText text)
{
    uint64_t number = 0;
    return key_text_as_number(text, &number) ? number : XXH3_64bits(text.bytes, text.length);
}

void owners_of_texts(const Placement *placement, const KeyText *texts, uint32_t *nodes,
                     size_t count)
{
    assert_costly(count <= OWNERS_BATCH);
    const Scheme *scheme = placement->scheme;
    uint64_t numbers[OWNERS_BATCH];
    if (scheme->hash_texts) {
        scheme->hash_texts(placement, texts, numbers, count);
        scheme->locate(placement, numbers, nodes, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = owners_number_of(texts[i]);
    scheme->owners(placement, numbers, nodes, count);
}
