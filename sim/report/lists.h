/* Helpers for NULL-terminated arrays of pointers. */
#pragma once

#include "base/arena.h"

/* Takes over `items`, and makes them such a list in the arena. */
void *list_finish(Arena *arena, GPtrArray *items);

/* The entries of one of this folder's registries, whose first member is `int order`, in that order
 * and by name among equals. */
GPtrArray *list_in_order(const void *registry);
