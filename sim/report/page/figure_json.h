/* The figures as the JSON from which the page's scripts draw them. */
#pragma once

#include "report/draw/figure.h"

#include <jansson.h>

/* A list of Figures, as plots/templates/figures.js reads it. */
json_t *figure_json(const GPtrArray *figures);
