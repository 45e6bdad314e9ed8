/* Reads nodes as the configuration of a real client lists its servers: HOST or HOST:PORT, with a
 * whole-number weight. */
#pragma once

#include "placement/placement.h"

typedef struct Address {
    KeyText host;
    const char *port; /* its digits; empty if there is none */
} Address;

Address server_address(const char *name);

bool servers_check_weights(Reader *reader, Location at, const PlacementLayout *layout);
