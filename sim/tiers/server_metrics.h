/* What a tier's own dashboard would show of its requests, and how much work they ask of it. */
#pragma once

#include "schema/metric.h"

/* Their subject is a Tier. */
extern const Metric SERVER_METRICS[];
