/* Weighted ketama, as libmemcached 1.1.4 and twemproxy 0.5.0 do it. */
#include "placement/circle.h"
#include "placement/owners.h"
#include "placement/real/md5.h"
#include "placement/real/servers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS_A_SERVER = 160, POINTS_A_DIGEST = 4, LABEL_ROOM = 224 };

typedef enum KetamaHash { KETAMA_MD5, KETAMA_FNV1A_64 } KetamaHash;

typedef struct KetamaOptions {
    KetamaHash hash;
} KetamaOptions;

static const char *const HASHES[] = {"md5", "fnv1a_64", NULL};

static const Setting SETTINGS[] = {
    {SETTING(KetamaOptions, hash, "hash", TYPE_CHOICE), .fallback = "md5", .choices = HASHES,
     .help = "How keys are hashed: `md5` as libmemcached does, or `fnv1a_64`, which is twemproxy's "
             "default. The servers' points come from MD5 either way."},
    {0},
};

/* The original rounds each step to a float, which gives 25 equal servers 39 digests, not 40. */
static size_t digests_of(const Layout *layout, const Member *member, double total_weight)
{
    const float share = (float)member->weight / (float)total_weight;
    return (size_t)floorf(share * POINTS_A_SERVER / POINTS_A_DIGEST * (float)layout->member_count);
}

/* What a server's labels begin with: its name, without the usual port. */
static KeyText stem_of(const Member *member)
{
    const Address address = server_address(member->name);
    return strcmp(address.port, "11211") == 0 ? address.host
                                              : (KeyText){member->name, strlen(member->name)};
}

static bool check(Reader *reader, Location at, const Layout *layout)
{
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Member *member = layout->members; member < layout->members + layout->member_count;
         member++) {
        const KeyText stem = stem_of(member);
        if (!g_hash_table_add(stems, g_strndup(stem.bytes, stem.length)))
            return reader_fail(reader, at,
                               "'%.*s' is listed with and without its port, 11211; keep one",
                               (int)stem.length, stem.bytes);
    }
    return servers_check_weights(reader, at, layout);
}

/* Returns the end of the points that it has added. */
static Point *add_points(Point *points, const Member *member, size_t first, size_t count)
{
    char rooms[OWNERS_BATCH][LABEL_ROOM];
    KeyText labels[OWNERS_BATCH] = {0};
    Md5 digests[OWNERS_BATCH];
    const KeyText stem = stem_of(member);
    for (size_t i = 0; i < count; i++) {
        const int length =
            snprintf(rooms[i], LABEL_ROOM, "%.*s-%zu", (int)stem.length, stem.bytes, first + i);
        labels[i] = (KeyText){rooms[i], (size_t)length};
    }
    md5_digests(labels, digests, count);
    for (size_t i = 0; i < count; i++)
        for (size_t word = 0; word < POINTS_A_DIGEST; word++)
            *points++ = (Point){(uint64_t)digests[i].words[word] << 32, member->node};
    return points;
}

static void *build(Placement *placement)
{
    const Layout *layout = &placement->layout;
    const Member *members_end = layout->members + layout->member_count;
    const double total_weight = layout_total_weight(layout);
    size_t count = 0;
    for (const Member *member = layout->members; member < members_end; member++)
        count += digests_of(layout, member, total_weight) * POINTS_A_DIGEST;
    Point *points = MEMORY_NEW(placement->memory, Point, count);
    Point *end = points;
    for (const Member *member = layout->members; member < members_end; member++) {
        const size_t digests = digests_of(layout, member, total_weight);
        for (size_t done = 0; done < digests; done += OWNERS_BATCH)
            end = add_points(end, member, done, MIN(digests - done, OWNERS_BATCH));
    }
    Circle *circle = circle_create(placement, points, count);
    memory_free(placement->memory, points);
    return circle;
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
    .owners = owners_remembered,
    .locate = circle_locate,
    .hash_texts = hash_texts,
    .replicas = circle_replicas_by_text,
};
