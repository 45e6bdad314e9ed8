/* What one replica holds of one key: an array of cells, of which a merge keeps the higher of each.
 *
 * Under last-write-wins there is one cell, ranked by timestamp. Under vector clocks there is one
 * for each coordinator, ranked by its counter, with the lowest bit set once a later write has
 * replaced the value. Cells that are not replaced are siblings. */
#pragma once

#include "tiers/replicated/frontend.h"

typedef struct Cell {
    uint64_t rank; /* 0 if empty */
    Datum datum;
} Cell;

enum { RANK_REPLACED = 1 };

static inline bool cell_outranks(const Cell *a, const Cell *b)
{
    return ((Wide)a->rank << 64 | a->datum.value) > ((Wide)b->rank << 64 | b->datum.value);
}

/* Here and below, the first cell is apart so that the usual single one costs no library call. */
static inline void copy_clear(Cell *copy, uint32_t width)
{
    copy[0] = (Cell){0};
    for (uint32_t i = 1; i < width; i++)
        copy[i] = (Cell){0};
}

static inline void copy_assign(Cell *into, const Cell *from, uint32_t width)
{
    into[0] = from[0];
    for (uint32_t i = 1; i < width; i++)
        into[i] = from[i];
}

static inline void copy_merge(Cell *into, const Cell *from, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        into[i] = *(cell_outranks(&from[i], &into[i]) ? &from[i] : &into[i]);
}

static inline bool copy_is_behind(const Cell *copy, const Cell *other, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        if (cell_outranks(&other[i], &copy[i]))
            return true;
    return false;
}

/* Of several siblings, a client takes the one that was written last. */
static inline Datum copy_datum(const Cell *copy, uint32_t width)
{
    Datum newest = copy[0].datum;
    for (uint32_t i = 1; i < width; i++)
        if (copy[i].datum.version > newest.version)
            newest = copy[i].datum;
    return newest;
}

static inline bool copy_has_siblings(const Cell *copy, uint32_t width)
{
    uint32_t values = 0;
    for (uint32_t i = 0; i < width; i++)
        values += copy[i].rank != 0 && !(copy[i].rank & RANK_REPLACED);
    return values > 1;
}
