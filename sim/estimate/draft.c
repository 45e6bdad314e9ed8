#include "estimate/draft.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* The half-width of a band. A gate passes only if its whole confidence interval is inside the band,
 * and that interval takes up to 3 of these standard errors. */
static const double STANDARD_ERRORS = 7;
static const double MIN_RUN_SECONDS = 1e-4;
static const double MAX_RUN_SECONDS = 1000 * 86400;

void draft_line(ScenarioDraft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(draft->text, format, arguments);
    va_end(arguments);
    g_string_append_c(draft->text, '\n');
}

void draft_require(ScenarioDraft *draft, bool is_met, const char *refusal)
{
    if (!is_met && !draft->refusal)
        draft->refusal = refusal;
}

void draft_timing(ScenarioDraft *draft, double seconds, unsigned replications)
{
    draft_require(draft, seconds >= MIN_RUN_SECONDS && seconds <= MAX_RUN_SECONDS,
                  "its run would be under 100us or over 1,000 days; scale the rates and times");
    draft->replications = replications;
    draft_line(draft, "duration: %.6gs\nwindow: %.6gs\nreplications: %u\n", seconds, seconds / 10,
               replications);
}

void draft_variant(ScenarioDraft *draft, const char *name, const char *overrides, ...)
{
    va_list arguments;
    va_start(arguments, overrides);
    g_autofree char *text = g_strdup_vprintf(overrides, arguments);
    va_end(arguments);
    if (!strstr(draft->text->str, "\nvariants:\n"))
        draft_line(draft, "\nvariants:");
    draft_line(draft, "  %s:", name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            draft_line(draft, "    %s", *line);
    draft_line(draft, "    gates:");
}

static void add_gate(ScenarioDraft *draft, GateBand band, const char *sign, double limit)
{
    static const char *const suffixes[UNIT_YES_NO + 1] = {[UNIT_SECONDS] = "s",
                                                          [UNIT_RATE] = "/s",
                                                          [UNIT_SHARE] = "%",
                                                          [UNIT_FACTOR] = "x",
                                                          [UNIT_BYTES] = "B"};
    draft_line(draft, "      - %s %s %.6g%s", band.metric, sign,
               band.unit == UNIT_SHARE ? 100 * limit : limit,
               suffixes[band.unit] ? suffixes[band.unit] : "");
}

void draft_band(ScenarioDraft *draft, GateBand band)
{
    assert(draft->replications > 0);
    const double rounding = 1e-5 * band.expected;
    const double half_width =
        STANDARD_ERRORS * band.deviation / sqrt(draft->replications) + band.bias + rounding;
    draft_line(draft, "      # The estimate is %s.", unit_format(band.unit, band.expected).text);
    add_gate(draft, band, ">=", fmax(band.expected - half_width, 0));
    add_gate(draft, band,
             "<=", fmin(band.expected + half_width, band.unit == UNIT_SHARE ? 1 : INFINITY));
}
