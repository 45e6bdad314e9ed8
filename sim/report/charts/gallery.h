/* All the charts that a comparison calls for, ready to draw. */
#pragma once

#include "report/charts/chart.h"

/* The first is the headline. Each has data, few enough points for the page to stay small, and a
 * name that is safe for a file and differs from the others'. */
Gallery *gallery_create(const Comparison *comparison);
void gallery_destroy(Gallery *gallery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gallery, gallery_destroy)
