/* The errors that end a command, and the exit status of each. They are passed up as GErrors. */
#pragma once

#include <glib.h>

#define HERDSIM_ERROR g_quark_from_static_string("herdsim")

/* The process's exit status, and the code of a GError in that domain. */
typedef enum Status {
    STATUS_OK = 0,
    STATUS_UNEXPECTED = 1, /* a verdict is not the expected one */
    STATUS_BAD_INPUT = 2,
    STATUS_MACHINE = 3, /* disk or memory */
    STATUS_INTERRUPTED = 130,
} Status;

/* Sets the error and evaluates to false, so that a function can `return FAIL(...)`. */
#define FAIL(error, status, ...) (g_set_error(error, HERDSIM_ERROR, status, __VA_ARGS__), false)
