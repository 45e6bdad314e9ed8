/* The checks of how a tier routes requests, which need the whole scenario. */
#pragma once

#include "tiers/tier_spec.h"

void routing_check(Reader *reader, const TierSpec *tier);
