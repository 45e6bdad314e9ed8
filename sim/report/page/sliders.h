/* A slider for each setting of a sweep, and the stored results that plots/templates/sliders.js
 * shows for the chosen point. */
#pragma once

#include "report/page/glossary.h"
#include "report/study/sweep_view.h"

/* `gates` has their texts, and ends with NULL. */
void sliders_append(GString *html, const SweepView *view, const char *const *gates,
                    const Glossary *glossary);
