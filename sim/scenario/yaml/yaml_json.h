/* JSON is YAML, except that it escapes an emoji as two surrogates. */
#pragma once

#include <stddef.h>

/* The text with those joined, for the caller to g_free; NULL if `bytes` is not JSON. */
char *json_as_yaml(const char *bytes, size_t length);
