/* A fault in one part of a variant keeps the later parts from being read. This finds what it can
 * in those without a model, so that one attempt shows as many faults as possible. */
#pragma once

#include "scenario/outline.h"

/* `outline` may be only partly read. */
void unread_sections_check(Reader *reader, const Outline *outline);
