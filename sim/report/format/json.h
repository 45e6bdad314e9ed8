/* Helpers for the JSON that the commands print. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* Null for what is undefined or infinite. */
json_t *json_from_number(double value);

/* Takes over `json`. */
void json_print(json_t *json, FILE *out);
