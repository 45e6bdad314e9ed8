#include "report/format/json.h"

#include <math.h>

json_t *json_from_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void json_print(json_t *json, FILE *out)
{
    json_dumpf(json, out, JSON_INDENT(1));
    fputc('\n', out);
    json_decref(json);
}
