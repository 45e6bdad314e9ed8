/* Weighted ketama, as libmemcached 1.1.4 and twemproxy 0.5.0 do it. */
#include "placement/owners.h"
#include "placement/real/md5.h"
#include "placement/real/servers.h"
#include "placement/shared_circle.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS_PER_SERVER = 160, POINTS_PER_DIGEST = 4, LABEL_BYTES = 224 };

typedef enum KetamaHash { KETAMA_MD5, KETAMA_FNV1A_64 } KetamaHash;

typedef struct KetamaOptions {
    KetamaHash hash;
} KetamaOptions;

static const char *const HASHES[] = {"md5", "fnv1a_64", NULL};

static const Setting SETTINGS[] = {
    {SETTING(KetamaOptions, hash, "hash", TYPE_CHOICE), .default_text = "md5", .choices = HASHES,
     .help = "How keys are hashed: `md5` as libmemcached does, or `fnv1a_64`, which is twemproxy's "
             "default. The servers' points come from MD5 either way."},
    {0},
};

/* The original rounds each step to a float, which gives 25 equal servers 39 digests, not 40. */
static size_t count_points(const PlacementLayout *layout, const Member *member, double total_weight)
{
    const float share = (float)member->weight / (float)total_weight;
    return POINTS_PER_DIGEST * (size_t)floorf(share * POINTS_PER_SERVER / POINTS_PER_DIGEST *
                                              (float)layout->member_count);
}

/* What a server's labels begin with: its name, without the usual port. */
static KeyText prefix_of(const Member *member)
{
    const Address address = server_address(member->name);
    return strcmp(address.port, "11211") == 0 ? address.host
                                              : (KeyText){member->name, strlen(member->name)};
}

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    g_autoptr(GHashTable) prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Member *member = layout->members; member < layout->members + layout->member_count;
         member++) {
        const KeyText prefix = prefix_of(member);
        if (!g_hash_table_add(prefixes, g_strndup(prefix.bytes, prefix.length)))
            return reader_fail(reader, at,
                               "'%.*s' is listed with and without its port, 11211; keep one",
                               (int)prefix.length, prefix.bytes);
    }
    return servers_check_weights(reader, at, layout);
}

/* The digest of "PREFIX-0" gives the first four points, that of "PREFIX-1" the next four, and so
 * on. */
static void draw_points(const PlacementLayout *layout, const Member *member, CirclePoint *points,
                        size_t count)
{
    enum { BATCH_SIZE = OWNERS_BATCH * POINTS_PER_DIGEST };
    (void)layout;
    const KeyText prefix = prefix_of(member);
    char buffers[OWNERS_BATCH][LABEL_BYTES];
    KeyText labels[OWNERS_BATCH] = {0};
    Md5 digests[OWNERS_BATCH];
    for (size_t done = 0; done < count; done += BATCH_SIZE) {
        const size_t batch_count = MIN(count - done, BATCH_SIZE);
        const size_t label_count = (batch_count + POINTS_PER_DIGEST - 1) / POINTS_PER_DIGEST;
        for (size_t i = 0; i < label_count; i++) {
            const int length = snprintf(buffers[i], LABEL_BYTES, "%.*s-%zu", (int)prefix.length,
                                        prefix.bytes, done / POINTS_PER_DIGEST + i);
            labels[i] = (KeyText){buffers[i], (size_t)length};
        }
        md5_digests(labels, digests, label_count);
        for (size_t i = 0; i < batch_count; i++)
            points[done + i].position =
                (uint64_t)digests[i / POINTS_PER_DIGEST].words[i % POINTS_PER_DIGEST] << 32;
    }
}

static const PointRule RULE = {.count = count_points, .draw = draw_points, .count_varies = true};

static void *build(Placement *placement)
{
    return circle_by_rule(placement, &RULE);
}

static LayoutCost cost(const PlacementLayout *layout)
{
    return circle_cost_by_rule(layout, &RULE);
}

/* twemproxy keeps the low 32 bits. Its bytes are plain `char`, which is signed on x86-64. */
static uint32_t fnv1a_64(KeyText text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (uint64_t)(int64_t)(int8_t)text.bytes[i]) * UINT64_C(0x100000001b3);
    return (uint32_t)hash;
}

static void hash_texts(const Placement *placement, const KeyText *texts, uint64_t *hashes,
                       size_t count)
{
    const KetamaOptions *options = placement_options(placement);
    if (options->hash == KETAMA_FNV1A_64) {
        for (size_t i = 0; i < count; i++)
            hashes[i] = (uint64_t)fnv1a_64(texts[i]) << 32;
        return;
    }
    Md5 digests[OWNERS_BATCH];
    md5_digests(texts, digests, count);
    for (size_t i = 0; i < count; i++)
        hashes[i] = (uint64_t)digests[i].words[0] << 32;
}

const Scheme SCHEME_KETAMA = {
    .name = "ketama",
    .help =
        "The weighted ketama of libmemcached and twemproxy. Name each node HOST:PORT, or HOST for "
        "port 11211.",
    .settings = SETTINGS,
    .weighted = true,
    .needs_keys = true,
    .is_circle = true,
    .check = check,
    .build = build,
    .cost = cost,
    .owners = owners_cached,
    .locate = circle_locate,
    .hash_texts = hash_texts,
    .replicas = circle_replicas_by_text,
};
