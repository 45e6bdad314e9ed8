/* The metrics that a page names, and the word "gate", each with what it means. */
#pragma once

#include "report/comparison.h"

typedef struct Glossary Glossary;

/* With the comparison's rows and gates. */
Glossary *glossary_create(const VariantComparison *comparison);
void glossary_destroy(Glossary *glossary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glossary, glossary_destroy)

/* `name` is a result's, such as `db/max.rate@outage`. */
void glossary_add_metric(Glossary *glossary, const char *name);

/* Appends the text, escaped, with each of the glossary's terms in it linked to its meaning. */
void glossary_append_text(GString *html, const Glossary *glossary, const char *text);

/* Appends the meanings, which those links need. */
void glossary_append_list(GString *html, const Glossary *glossary);
