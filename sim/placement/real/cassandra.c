/* Cassandra's Murmur3Partitioner. */
#include "placement/owners.h"
#include "placement/real/bytes.h"
#include "placement/tokens.h"

static const uint64_t FIRST_MULTIPLIER = 0x87c37b91114253d5;
static const uint64_t SECOND_MULTIPLIER = 0x4cf5ad432745937f;

static const Setting SETTINGS[] = {
    {SETTING(TokenOptions, tokens, "tokens", TYPE_VALUE),
     .help = "Each node's tokens, as `nodetool ring` lists them: `{A: [-42, 7], B: 99}`. Without "
             "them, each replication makes its own."},
    SETTING_VNODES,
    SETTING_ALLOCATE_FOR,
    {0},
};

static uint64_t mix_k1(uint64_t word)
{
    return rotate_left(word * FIRST_MULTIPLIER, 31) * SECOND_MULTIPLIER;
}

static uint64_t mix_k2(uint64_t word)
{
    return rotate_left(word * SECOND_MULTIPLIER, 33) * FIRST_MULTIPLIER;
}

static uint64_t fmix64(uint64_t half)
{
    half = (half ^ half >> 33) * UINT64_C(0xff51afd7ed558ccd);
    half = (half ^ half >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
    return half ^ half >> 33;
}

/* Unlike the standard hash, Cassandra's takes these bytes as signed. */
static uint64_t tail_word(const uint8_t *bytes, size_t from, size_t to)
{
    uint64_t word = 0;
    for (size_t i = from; i < to; i++)
        word ^= (uint64_t)(int64_t)(int8_t)bytes[i] << 8 * (i - from);
    return word;
}

/* The first half of MurmurHash3 x64 128. */
static uint64_t murmur3(const uint8_t *bytes, size_t length)
{
    uint64_t first = 0;
    uint64_t second = 0;
    size_t left = length;
    for (; left >= 16; bytes += 16, left -= 16) {
        first = (rotate_left(first ^ mix_k1(read_le64(bytes)), 27) + second) * 5 + 0x52dce729;
        second = (rotate_left(second ^ mix_k2(read_le64(bytes + 8)), 31) + first) * 5 + 0x38495ab5;
    }
    first ^= mix_k1(tail_word(bytes, 0, MIN(left, 8))) ^ length;
    second ^= mix_k2(tail_word(bytes, 8, left)) ^ length;
    first += second;
    second += first;
    return fmix64(first) + fmix64(second);
}

/* Tokens are signed, and the circle starts at the lowest. */
static uint64_t position_of(const uint8_t *bytes, size_t length)
{
    return murmur3(bytes, length) ^ UINT64_C(1) << 63;
}

HASH_EACH_TEXT(hash_texts, position_of)

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    return tokens_check(reader, at, layout, TOKENS_SIGNED);
}

static void *build(Placement *placement)
{
    return tokens_circle(placement, TOKENS_SIGNED);
}

const Scheme SCHEME_CASSANDRA = {
    .name = "cassandra",
    .help = "Cassandra's Murmur3Partitioner, for a partition key of one text column.",
    .settings = SETTINGS,
    .weighted = true,
    .needs_keys = true,
    .is_circle = true,
    .ignores_order = true,
    .check = check,
    .build = build,
    .cost = tokens_cost,
    .owners = owners_cached,
    .locate = circle_locate,
    .hash_texts = hash_texts,
    .replicas = circle_replicas_by_text,
};
