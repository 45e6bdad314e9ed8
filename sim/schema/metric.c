#include "schema/metric.h"

#include <glib.h>
#include <math.h>
#include <string.h>

double metric_quantile(const char *name)
{
    enum { MAX_DIGITS = 8 };
    const size_t stem = strcspn(name, "_");
    const bool is_of_times = g_ascii_strncasecmp(name, "latency_p", stem + 2) == 0 ||
                             g_ascii_strncasecmp(name, "wait_p", stem + 2) == 0;
    if (name[stem] == '\0' || !is_of_times)
        return NAN;
    const char *digits = name + stem + 2;
    const size_t count = strlen(digits);
    guint64 number = 0;
    /* p100 could be taken for the maximum, and is only p10 with a needless zero. */
    if (count > MAX_DIGITS ||
        !g_ascii_string_to_unsigned(digits, 10, 1, G_MAXUINT64, &number, NULL) ||
        (count > 2 && number % 10 == 0))
        return NAN;
    return (double)number / pow(10, (double)MAX(count, 2));
}
