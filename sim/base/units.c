#include "base/units.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

static const struct {
    const char *name;
    const char *example;
} UNITS[] = {
    [UNIT_NUMBER] = {"number", "a number, such as 0.99"},
    [UNIT_COUNT] = {"count", "a whole number, such as 64, 10k or 1M"},
    [UNIT_SECONDS] = {"seconds", "a time, such as 250us, 8ms, 1.5s or 5m"},
    [UNIT_RATE] = {"per_second", "a rate, such as 500/s, 50k/s or 600/min"},
    [UNIT_SHARE] = {"fraction", "a share, such as 40% or 0.4"},
    [UNIT_FACTOR] = {"factor", "a factor, such as 3x"},
    [UNIT_BYTES] = {"bytes", "a size, such as 512B, 1KiB or 64MiB"},
    [UNIT_YES_NO] = {"yes_no", "0 or 1"},
};

const char *unit_name(Unit unit)
{
    assert((size_t)unit < G_N_ELEMENTS(UNITS));
    return UNITS[unit].name;
}

Unit unit_from_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (strcmp(UNITS[i].name, name) == 0)
            return (Unit)i;
    return UNIT_NUMBER;
}

const char *unit_example(Unit unit)
{
    assert((size_t)unit < G_N_ELEMENTS(UNITS));
    return UNITS[unit].example;
}
