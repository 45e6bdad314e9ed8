/* How evenly a tier's nodes share its requests, and what its joins and leaves moved. */
#pragma once

#include "schema/metric.h"

/* Their subject is a Tier. */
extern const Metric BALANCE_METRICS[];
