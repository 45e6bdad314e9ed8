/* How many replications a model gets under `replications: auto`. */
#pragma once

#include "model/model.h"

/* What `auto` reads as, until it is worked out. */
enum { REPLICATIONS_AUTO = 0 };

enum { REPLICATIONS_MIN = 5, REPLICATIONS_GROWTH = 8 };

/* Sets `replications` and `max_replications`. The points of a sweep or a search are many, and each
 * gets a tenth of the requests. */
void replications_choose(Model *model, bool is_one_of_many);
