/* Running gnuplot, in several processes at once. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Writes every ImageFormat of each Figure into `folder`, and leaves its scripts there too. */
bool render_images(const GPtrArray *figures, const char *folder, const atomic_bool *interrupt,
                   GError **error);
