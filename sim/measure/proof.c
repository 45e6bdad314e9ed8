#include "measure/proof.h"

#include <assert.h>
#include <glib.h>
#include <inttypes.h>

static const char *value_name(OpId value, OpId overwritten)
{
    if (value != overwritten)
        return "B";
    return value == 0 ? "the initial value" : "A";
}

/* With as many decimals as it takes to tell the times apart. */
static int decimals_for(const Proof *proof)
{
    Time min_gap = TIME_SECOND;
    for (size_t i = 0; i < proof->count; i++) {
        for (size_t j = 0; j < proof->count; j++) {
            const Time gap = proof->steps[i].began - proof->steps[j].ended;
            min_gap = gap > 0 ? MIN(min_gap, gap) : min_gap;
        }
    }
    int decimals = 4;
    for (Time step = TIME_SECOND / 10000; step > min_gap; step /= 10)
        decimals++;
    return decimals;
}

char *proof_describe(const Proof *proof, const char *tier, const char *const *nodes)
{
    assert(proof->count > 0 && proof->count <= G_N_ELEMENTS(proof->steps));
    const OpId overwritten = proof->steps[proof->count - 1].value;
    const int decimals = decimals_for(proof);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is not linearizable. On key %" PRIu64, tier, proof->key);
    for (size_t i = 0; i < proof->count; i++) {
        const HistoryOp *step = &proof->steps[i];
        g_string_append_printf(text, "%s %s %s at %s/%s from %.*fs", i == 0 ? ":" : ";",
                               step->is_read ? "a read gets" : "a write stores",
                               value_name(step->value, overwritten), tier, nodes[i], decimals,
                               time_seconds(step->began));
        if (step->ended == TIME_NEVER)
            g_string_append(text, " on");
        else
            g_string_append_printf(text, " to %.*fs", decimals, time_seconds(step->ended));
    }
    g_string_append(text, proof->is_whole ? ". B had replaced it before that last read began."
                                          : ". A had been replaced too long before to list how.");
    return g_string_free(text, FALSE);
}
