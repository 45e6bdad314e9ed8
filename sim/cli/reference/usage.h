/* Describes how each command is called, for the reference pages and shell completion. The options
 * are collected from the commands themselves, so the pages cannot go out of date. */
#pragma once

#include "cli/command.h"

typedef struct Usage {
    const Command *command;
    const char *topic;           /* a first argument that brings options of its own, or NULL */
    const GOptionEntry *options; /* ended by one without a name */
} Usage;

/* Each command, followed by its topics. Ended by one without a command. */
const Usage *usage_list(Arena *arena);

/* The names of a registry's entries, separated by spaces. */
const char *usage_names(Arena *arena, const void *registry);

/* The words that a placeholder such as `a|b|c` offers, between spaces; NULL if it offers none. */
const char *usage_alternatives(Arena *arena, const char *placeholder);

/* An option with its placeholder, such as `--db FILE`. */
const char *usage_option(Arena *arena, const GOptionEntry *option);

/* What holds for every command, as paragraphs of plain text. Ended by NULL. */
extern const char *const USAGE_CONVENTIONS[];

typedef struct ExitStatus {
    Status status;
    const char *meaning; /* NULL ends the list */
} ExitStatus;

extern const ExitStatus EXIT_STATUSES[];
