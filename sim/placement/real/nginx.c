/* `hash KEY consistent`, as nginx 1.22 does it. */
#include "placement/owners.h"
#include "placement/real/servers.h"
#include "placement/shared_circle.h"

#include <string.h>
#include <zlib.h>

enum { POINTS_PER_WEIGHT = 160 };

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    return servers_check_weights(reader, at, layout) &&
           circle_check_size(reader, at, POINTS_PER_WEIGHT * layout_total_weight(layout),
                             "lower the weights");
}

/* Returns the CRC-32 of the host, a zero byte and the port. A socket's path stands for the host. */
static uLong address_crc(const char *name)
{
    static const char SOCKET[] = "unix:";
    const size_t skipped = sizeof SOCKET - 1;
    const Address address = g_ascii_strncasecmp(name, SOCKET, skipped) == 0
                                ? (Address){{name + skipped, strlen(name) - skipped}, ""}
                                : server_address(name);
    uLong crc = crc32_z(0, (const Bytef *)address.host.bytes, address.host.length);
    crc = crc32_z(crc, (const Bytef *)"", 1);
    return crc32_z(crc, (const Bytef *)address.port, strlen(address.port));
}

static size_t count_points(const PlacementLayout *layout, const Member *node, double total_weight)
{
    (void)layout, (void)total_weight;
    return POINTS_PER_WEIGHT * (size_t)node->weight;
}

/* Each point hashes the one before. */
static void draw_points(const PlacementLayout *layout, const Member *node, CirclePoint *points,
                        size_t count)
{
    (void)layout;
    const uLong prefix = address_crc(node->name);
    uint32_t point = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t previous = GUINT32_TO_LE(point);
        point = (uint32_t)crc32_z(prefix, (const Bytef *)&previous, sizeof previous);
        points[i].position = (uint64_t)point << 32;
    }
}

static const PointRule RULE = {.count = count_points, .draw = draw_points};

static void *build(Placement *placement)
{
    return circle_by_rule(placement, &RULE);
}

static LayoutCost cost(const PlacementLayout *layout)
{
    return circle_cost_by_rule(layout, &RULE);
}

static uint64_t position_of(const uint8_t *bytes, size_t length)
{
    return (uint64_t)crc32_z(0, bytes, length) << 32;
}

HASH_EACH_TEXT(hash_texts, position_of)

const Scheme SCHEME_NGINX = {
    .name = "nginx",
    .help = "nginx's `hash KEY consistent`. Name each node as its `server` line does.",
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
