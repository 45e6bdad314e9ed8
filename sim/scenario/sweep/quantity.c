#include "scenario/sweep/quantity.h"

#include <glib.h>

static bool read_as(Unit unit, const char *const *texts, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = 0;
        if (!g_str_equal(texts[i], "0") && unit_parse(unit, texts[i], &values[i]))
            return false;
    }
    return true;
}

bool quantities_read(const char *const *texts, size_t count, Unit *unit, double *values)
{
    static const Unit units[] = {UNIT_COUNT, UNIT_SECONDS, UNIT_RATE,
                                 UNIT_SHARE, UNIT_FACTOR,  UNIT_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        *unit = units[i];
        if (read_as(*unit, texts, count, values))
            return true;
    }
    return false;
}
