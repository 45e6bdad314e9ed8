#include "results/records.h"

#include <glib.h>

static const char *const VERDICTS[] = {
    [VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail", [VERDICT_UNCLEAR] = "unclear"};

const char *verdict_name(Verdict verdict)
{
    return VERDICTS[verdict];
}

Verdict verdict_from_name(const char *name)
{
    for (size_t i = VERDICT_PASS; i < G_N_ELEMENTS(VERDICTS); i++)
        if (g_strcmp0(name, VERDICTS[i]) == 0)
            return (Verdict)i;
    return VERDICT_NONE;
}

bool run_is_complete(const RunRecord *run)
{
    return g_str_equal(run->status, "complete");
}

bool run_is_as_expected(const RunRecord *run)
{
    for (size_t i = 0; i < run->variant_count; i++)
        if (run->variants[i].verdict != VERDICT_NONE &&
            run->variants[i].verdict != run->variants[i].expected)
            return false;
    return run_is_complete(run);
}
