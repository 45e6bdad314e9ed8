/* The default partitioners of Kafka's clients, for messages with a key. */
#include "placement/owners.h"
#include "placement/real/bytes.h"

#include <zlib.h>

typedef enum KafkaHash { KAFKA_MURMUR2, KAFKA_CRC32 } KafkaHash;

typedef struct KafkaOptions {
    KafkaHash hash;
} KafkaOptions;

static const char *const HASHES[] = {"murmur2", "crc32", NULL};

static const Setting SETTINGS[] = {
    {SETTING(KafkaOptions, hash, "hash", TYPE_CHOICE), .default_text = "murmur2", .choices = HASHES,
     .help = "`murmur2` is the Java client's default. `crc32` is that of librdkafka and the "
             "clients built on it."},
    {0},
};

static uint32_t murmur2(const uint8_t *bytes, size_t length)
{
    const uint32_t multiplier = 0x5bd1e995;
    uint32_t hash = 0x9747b28c ^ (uint32_t)length;
    for (; length >= 4; bytes += 4, length -= 4) {
        const uint32_t word = read_le32(bytes) * multiplier;
        hash = hash * multiplier ^ (word ^ word >> 24) * multiplier;
    }
    for (size_t i = 0; i < length; i++)
        hash ^= (uint32_t)bytes[i] << 8 * i;
    if (length > 0)
        hash *= multiplier;
    hash = (hash ^ hash >> 13) * multiplier;
    return hash ^ hash >> 15;
}

/* Java drops the sign bit of its hash, and librdkafka keeps all 32 bits of its CRC. */
static void hash_texts(const Placement *placement, const KeyText *texts, uint64_t *hashes,
                       size_t count)
{
    const KafkaOptions *options = placement_options(placement);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = (const uint8_t *)texts[i].bytes;
        if (options->hash == KAFKA_CRC32)
            hashes[i] = crc32_z(0, bytes, texts[i].length);
        else
            hashes[i] = murmur2(bytes, texts[i].length) & INT32_MAX;
    }
}

static void locate(const Placement *placement, const uint64_t *hashes, uint32_t *nodes,
                   size_t count)
{
    const PlacementLayout *layout = &placement->layout;
    for (size_t i = 0; i < count; i++)
        nodes[i] = layout->members[(uint32_t)hashes[i] % layout->member_count].node;
}

const Scheme SCHEME_KAFKA = {
    .name = "kafka",
    .help = "Kafka's default partitioner, with a node for each partition, in order.",
    .settings = SETTINGS,
    .changes_at_end = true,
    .needs_keys = true,
    .owners = owners_cached,
    .locate = locate,
    .hash_texts = hash_texts,
};
