#include "experiment/solve/search.h"

#include <math.h>

enum { MAX_CONFIRMATIONS = 10 };

typedef struct Searcher {
    const Search *search;
    Arena *arena;
    GArray *probes;
    bool is_long;  /* the attempts that are being made */
    GError *error; /* once it is set, nothing more is tried */
} Searcher;

Mark search_first_probe(Arena *arena, const Search *search, size_t index)
{
    const Range *range = search->range;
    const size_t step = search->is_max ? SEARCH_FIRST_PROBES - 1 - index : index;
    return range_mark(arena, range,
                      range_between(range->low.value, range->high.value,
                                    (double)step / (SEARCH_FIRST_PROBES - 1)));
}

static ProbeRecord try(Searcher *searcher, Attempt attempt)
{
    ProbeRecord probe = {.label = attempt.mark.label, .value = attempt.mark.value};
    attempt.is_long = searcher->is_long;
    const Search *search = searcher->search;
    if (!searcher->error && search->attempt(search->context, attempt, &probe, &searcher->error))
        g_array_append_val(searcher->probes, probe);
    return probe;
}

static ProbeRecord *probe_at(const Searcher *searcher, size_t index)
{
    return &g_array_index(searcher->probes, ProbeRecord, index);
}

/* Whether `a` would be the better answer, if it passed. */
static bool is_bolder(const Searcher *searcher, double a, double b)
{
    return searcher->search->is_max ? a > b : a < b;
}

/* The nearest probe bolder than `value` that clearly fails; one with a NaN value if none does. */
static ProbeRecord nearest_failure(const Searcher *searcher, double value)
{
    ProbeRecord nearest = {.label = "", .value = NAN};
    for (size_t i = 0; i < searcher->probes->len; i++) {
        const ProbeRecord *probe = probe_at(searcher, i);
        if (probe->verdict == VERDICT_FAIL && is_bolder(searcher, probe->value, value) &&
            !is_bolder(searcher, probe->value, nearest.value))
            nearest = *probe;
    }
    return nearest;
}

/* Narrows the gap between two probes, keeping `verdict` at the end that has it. */
static void bisect(Searcher *searcher, Verdict verdict, ProbeRecord *with, ProbeRecord *without)
{
    const Range *range = searcher->search->range;
    while (!searcher->error && fabs(with->value - without->value) >
                                   range_resolution(range, fmin(with->value, without->value))) {
        const Mark middle =
            range_mark(searcher->arena, range, range_between(with->value, without->value, 0.5));
        if (middle.value == with->value || middle.value == without->value)
            return;
        const ProbeRecord probe = try(searcher, (Attempt){.mark = middle});
        *(probe.verdict == verdict ? with : without) = probe;
    }
}

/* Unclear values lie between the last pass and the first clear failure, so both edges are sought.
 */
static void narrow(Searcher *searcher, ProbeRecord *passing, ProbeRecord beyond)
{
    bisect(searcher, VERDICT_PASS, passing, &beyond);
    ProbeRecord failing = nearest_failure(searcher, passing->value);
    if (isnan(failing.value) || beyond.verdict == VERDICT_FAIL)
        return;
    for (size_t i = 0; i < searcher->probes->len; i++) {
        const ProbeRecord *probe = probe_at(searcher, i);
        if (is_bolder(searcher, probe->value, beyond.value) &&
            is_bolder(searcher, failing.value, probe->value))
            beyond = *probe;
    }
    bisect(searcher, VERDICT_FAIL, &failing, &beyond);
}

/* This many times the resolution from a value, towards the safe end. */
static Mark retreat(const Searcher *searcher, double value, double steps)
{
    const Search *search = searcher->search;
    const double step = range_resolution(search->range, value) * steps;
    return range_mark(searcher->arena, search->range, value + (search->is_max ? -step : step));
}

/* A short run can end before a queue has settled, or has shown that it never will. This finds the
 * boldest value, from the candidate's on, that passes in long runs too. */
static ProbeRecord hold_up_for_long(Searcher *searcher, ProbeRecord candidate)
{
    searcher->is_long = true;
    ProbeRecord probe = try(searcher, (Attempt){.mark = {candidate.label, candidate.value}});
    ProbeRecord beyond = probe;
    for (int doublings = 0; probe.verdict != VERDICT_PASS && !searcher->error; doublings++) {
        const Mark mark = retreat(searcher, probe.value, ldexp(1, doublings));
        if (mark.value == probe.value)
            break;
        beyond = probe;
        probe = try(searcher, (Attempt){.mark = mark});
    }
    if (probe.verdict == VERDICT_PASS)
        bisect(searcher, VERDICT_PASS, &probe, &beyond);
    searcher->is_long = false;
    return probe;
}

/* The search picked the value that its seeds favour most, so new ones must agree. While they do
 * not, it retreats by growing steps. */
static ProbeRecord confirm(Searcher *searcher, ProbeRecord candidate)
{
    Attempt attempt = {{candidate.label, candidate.value}, 1, candidate.replications, false};
    for (;; attempt.seeds++) {
        const ProbeRecord probe = try(searcher, attempt);
        attempt.mark =
            retreat(searcher, probe.value, attempt.seeds > 2 ? 1 << (attempt.seeds - 2) : 1);
        if (probe.verdict == VERDICT_PASS || searcher->error || attempt.mark.value == probe.value ||
            attempt.seeds == MAX_CONFIRMATIONS)
            return probe;
    }
}

static bool is_monotonic(const Searcher *searcher)
{
    for (size_t a = 0; a < searcher->probes->len; a++)
        for (size_t b = 0; b < searcher->probes->len; b++)
            if (probe_at(searcher, a)->verdict == VERDICT_PASS &&
                probe_at(searcher, b)->verdict == VERDICT_FAIL &&
                is_bolder(searcher, probe_at(searcher, a)->value, probe_at(searcher, b)->value))
                return false;
    return true;
}

static void probe_range(Searcher *searcher)
{
    double last = NAN;
    for (size_t i = 0; i < SEARCH_FIRST_PROBES; i++) {
        const Mark mark = search_first_probe(searcher->arena, searcher->search, i);
        if (mark.value != last)
            try(searcher, (Attempt){.mark = mark});
        last = mark.value;
    }
}

/* Returns the probe that stands for the finding. */
static ProbeRecord find(Searcher *searcher, SolutionRecord *solution)
{
    size_t first = 0;
    while (first < searcher->probes->len && probe_at(searcher, first)->verdict != VERDICT_PASS)
        first++;
    if (first == searcher->probes->len)
        return *probe_at(searcher, first - 1);

    ProbeRecord candidate = *probe_at(searcher, first);
    if (first > 0)
        narrow(searcher, &candidate, *probe_at(searcher, first - 1));
    solution->is_monotonic = is_monotonic(searcher);
    if (searcher->search->is_steady)
        candidate = hold_up_for_long(searcher, candidate);
    const ProbeRecord answer =
        candidate.verdict == VERDICT_PASS ? confirm(searcher, candidate) : candidate;
    solution->finding = FINDING_UNCONFIRMED;
    if (answer.verdict != VERDICT_PASS)
        return answer;

    const ProbeRecord failing = nearest_failure(searcher, answer.value);
    solution->finding =
        answer.value == probe_at(searcher, 0)->value ? FINDING_AT_BOUND : FINDING_ANSWER;
    solution->value = answer.value;
    solution->failing_label = failing.label;
    solution->failing_value = failing.value;
    return answer;
}

bool search_run(Arena *arena, const Search *search, SolutionRecord *solution, GError **error)
{
    Searcher searcher = {
        .search = search, .arena = arena, .probes = g_array_new(FALSE, FALSE, sizeof(ProbeRecord))};
    *solution = (SolutionRecord){.path = search->range->path->text,
                                 .is_max = search->is_max,
                                 .unit = search->range->unit,
                                 .finding = FINDING_NONE,
                                 .value = NAN,
                                 .failing_label = "",
                                 .failing_value = NAN,
                                 .is_monotonic = true};
    probe_range(&searcher);
    if (!searcher.error)
        solution->label = find(&searcher, solution).label;
    solution->probes = arena_adopt_array(arena, searcher.probes, &solution->probe_count);
    if (searcher.error)
        g_propagate_error(error, searcher.error);
    return !searcher.error;
}
