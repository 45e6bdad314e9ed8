#include "measure/ledger.h"

#include <assert.h>
#include <math.h>

/* However few its requests, a slice ends here, or thin traffic would keep every cohort. */
enum { MOST_COHORTS = 4096 };

static void begin_slice(Ledger *ledger)
{
    Slice *slice = ledger->spare_slices;
    if (slice)
        ledger->spare_slices = slice->next;
    else
        slice = MEMORY_NEW(ledger->memory, Slice, 1);
    latencies_clear(&slice->latencies);
    slice->requests = 0;
    slice->cohorts = 0;
    slice->first = NULL;
    slice->next = NULL;
    *(ledger->newest ? &ledger->newest->next : &ledger->oldest) = slice;
    ledger->newest = slice;
}

static void begin_cohort(Ledger *ledger)
{
    Cohort *cohort = ledger->spare_cohorts;
    if (cohort)
        ledger->spare_cohorts = cohort->next;
    else
        cohort = MEMORY_NEW(ledger->memory, Cohort, 1);
    *cohort = (Cohort){.latencies = &ledger->newest->latencies};
    *(ledger->newest->first ? &ledger->cohort->next : &ledger->newest->first) = cohort;
    ledger->cohort = cohort;
}

void ledger_open(Ledger *ledger, Memory *memory, const Grid *grid, Recorder *recorder)
{
    *ledger =
        (Ledger){.memory = memory, .recorder = recorder, .scope_count = grid_scope_count(grid)};
    ledger->grid = grid;
    ledger->course = course_make(memory, grid);
    ledger->scopes = MEMORY_NEW(memory, LedgerScope, ledger->scope_count);
    for (size_t i = 0; i < ledger->scope_count; i++) {
        ledger->scopes[i].worst_p99 = (LatencyFigure){NAN, NAN, false};
        ledger->scopes[i].worst_success = NAN;
    }
    begin_slice(ledger);
    begin_cohort(ledger);
}

static LatencySummary summarise(Ledger *ledger, const Latencies *latencies)
{
    return latencies_summarise(latencies, ledger->memory, &ledger->scratch);
}

static void keep_worst(LedgerScope *span, LatencySummary summary)
{
    const LatencyFigure p99 = summary.figures[LATENCY_P99];
    LatencyFigure *worst = &span->worst_p99;
    worst->seconds = fmax(worst->seconds, p99.seconds);
    worst->gated = fmax(worst->gated, p99.gated);
    worst->at_least |= p99.at_least;
}

static void add_slice_to_span(Ledger *ledger, LedgerScope *span, const Slice *slice)
{
    Latencies *group = &span->groups[span->filling];
    const bool is_whole_group = latencies_requests(group) == 0;
    latencies_add(&span->latencies, ledger->memory, &slice->latencies);
    latencies_add(group, ledger->memory, &slice->latencies);
    if (latencies_samples(group) < LEDGER_TAIL_SAMPLES)
        return;
    keep_worst(span,
               is_whole_group ? ledger->scopes[SCOPE_WINDOW].summary : summarise(ledger, group));
    span->filling = !span->filling;
    latencies_clear(&span->groups[span->filling]);
}

static void end_window(LedgerScope *scope)
{
    const WindowCounts window = scope->window;
    scope->worst_success =
        fmin(scope->worst_success, ratio((double)window.ok, (double)window.requests));
    scope->whole_window = window;
    scope->window = (WindowCounts){0};
}

/* A window may come in several cuts, of which a span may hold only some. Such a part joins the next
 * window, as a few requests would otherwise stand for a whole one. */
static void add_to_window(LedgerScope *scope, const Grid *grid, const Cohort *cohort)
{
    const Time window_index = cohort->cut.from / grid->window;
    if (scope->window_index != window_index && scope->window.elapsed >= grid->window)
        end_window(scope);
    scope->window_index = window_index;
    scope->window.elapsed += cohort->cut.to - cohort->cut.from;
    scope->window.requests += cohort->counts.requests;
    scope->window.ok += cohort->counts.outcomes[OUTCOME_OK];
}

/* A part of a window at the end of a span joins the one before. */
static void end_last_window(LedgerScope *scope, const Grid *grid)
{
    if (scope->window.elapsed < grid->window) {
        scope->window.requests += scope->whole_window.requests;
        scope->window.ok += scope->whole_window.ok;
    }
    end_window(scope);
}

static void add_to_step(Step *step, const RequestCounts *counts)
{
    step->requests += (float)counts->requests;
    step->ok += (float)counts->outcomes[OUTCOME_OK];
    step->timed += (float)(counts->requests - counts->outcomes[OUTCOME_REJECTED]);
    step->seconds += (float)(counts->latency_ns / TIME_SECOND);
}

static void add_cohort(Ledger *ledger, const Cohort *cohort)
{
    const RequestCounts *counts = &cohort->counts;
    add_to_step(course_step(&ledger->course, &cohort->cut), counts);
    for (uint32_t i = 0; i < cohort->cut.scope_count; i++) {
        LedgerScope *scope = &ledger->scopes[cohort->cut.scopes[i]];
        if (i >= SCOPE_RUN)
            add_to_window(scope, ledger->grid, cohort);
        scope->counts.writes += counts->writes;
        scope->counts.answers += counts->answers;
        scope->elapsed += cohort->cut.to - cohort->cut.from;
        scope->counts.requests += counts->requests;
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            scope->counts.outcomes[outcome] += counts->outcomes[outcome];
        scope->counts.more_attempts += counts->more_attempts;
        scope->counts.reads_ok += counts->reads_ok;
        scope->counts.reads_stale += counts->reads_stale;
        scope->counts.stale_seconds += counts->stale_seconds;
        scope->counts.stale_seconds_max =
            MAX(scope->counts.stale_seconds_max, counts->stale_seconds_max);
        scope->counts.has_unknown_age |= counts->has_unknown_age;
    }
}

static void restart(LedgerScope *scope)
{
    scope->counts = (RequestCounts){0};
    scope->elapsed = 0;
    latencies_clear(&scope->latencies);
}

/* A point's percentiles are those of all the slices that overlap it, and mostly there is one. */
static void record_cohort(Ledger *ledger, const Slice *slice, const Cohort *cohort)
{
    LedgerScope *window = &ledger->scopes[SCOPE_WINDOW];
    LedgerScope *point = &ledger->scopes[SCOPE_POINT];
    const Cut *cut = &cohort->cut;
    const bool has_earlier = latencies_requests(&point->latencies) > 0;
    if (cut->ends_point ? has_earlier : !cohort->next)
        latencies_add(&point->latencies, ledger->memory, &slice->latencies);
    if (cut->ends_point)
        point->summary = has_earlier ? summarise(ledger, &point->latencies) : window->summary;

    recorder_sample(ledger->recorder, cut);
    if (cut->ends_window)
        restart(window);
    if (cut->ends_point)
        restart(point);
}

static void add_slice(Ledger *ledger, Slice *slice)
{
    ledger->scopes[SCOPE_WINDOW].summary = summarise(ledger, &slice->latencies);
    const Cut *first = &slice->first->cut;
    for (uint32_t i = SCOPE_RUN; i < first->scope_count; i++)
        add_slice_to_span(ledger, &ledger->scopes[first->scopes[i]], slice);

    for (Cohort *cohort = slice->first, *next = NULL; cohort; cohort = next) {
        add_cohort(ledger, cohort);
        record_cohort(ledger, slice, cohort);
        next = cohort->next;
        cohort->next = ledger->spare_cohorts;
        ledger->spare_cohorts = cohort;
    }
}

bool ledger_settle(Ledger *ledger)
{
    for (Slice *slice = ledger->oldest; slice != ledger->newest; slice = ledger->oldest) {
        if (latencies_requests(&slice->latencies) < slice->requests)
            return false;
        add_slice(ledger, slice);
        ledger->oldest = slice->next;
        slice->next = ledger->spare_slices;
        ledger->spare_slices = slice;
    }
    return true;
}

void ledger_cut(Ledger *ledger, const Cut *cut)
{
    course_note_backlog(&ledger->course, cut, ledger->unanswered);
    ledger_end_streak(ledger);
    ledger->cohort->cut = *cut;
    ledger->newest->requests += ledger->cohort->counts.requests;
    ledger->since_full_slice += ledger->cohort->counts.requests;

    const bool is_full = cut->ends_window && ledger->since_full_slice >= LEDGER_TAIL_SAMPLES;
    const bool fills_point = cut->ends_point && ledger->newest->requests >= LEDGER_POINT_SAMPLES;
    if (is_full)
        ledger->since_full_slice = 0;
    if (is_full || fills_point || cut->ends_span || ++ledger->newest->cohorts == MOST_COHORTS)
        begin_slice(ledger);
    begin_cohort(ledger);
    ledger_settle(ledger);
}

void ledger_close(Ledger *ledger)
{
    const bool settled = ledger_settle(ledger);
    assert(settled);
    for (size_t i = SCOPE_RUN; i < ledger->scope_count; i++) {
        LedgerScope *span = &ledger->scopes[i];
        span->summary = summarise(ledger, &span->latencies);
        end_last_window(span, ledger->grid);
        /* The last windows may hold too few samples, and then join the group before them. */
        Latencies *rest = &span->groups[span->filling];
        latencies_add(rest, ledger->memory, &span->groups[!span->filling]);
        keep_worst(span, summarise(ledger, rest));
    }
}
