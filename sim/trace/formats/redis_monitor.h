/* Reads the output of Redis's MONITOR command, whose lines look like this:
 *
 * 1714564800.005435 [0 127.0.0.1:60866] "SET" "key" "value" "EX" "20" */
#pragma once

#include "trace/formats/fields.h"

enum { REDIS_SIZE, REDIS_TTL, REDIS_TIME, REDIS_DB, REDIS_CLIENT, REDIS_COMMAND, REDIS_KEY };
extern const char *const REDIS_NAMES[]; /* of those fields, ended by NULL */

/* Gives the fields of the line's first key. False if it is no such line. */
bool redis_monitor_split(Text line, Fields *fields);

/* A command with several keys is a row for each. */
RowReader redis_monitor_next_row;
