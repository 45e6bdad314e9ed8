/* What became of a workload's requests. A request belongs to the cut in which it arrived, so a cut
 * is added to the scopes only once all its requests have ended. */
#pragma once

#include "measure/latencies.h"
#include "measure/series.h"
#include "measure/staleness.h"
#include "measure/steps.h"

/* The fewest samples on which a `worst_p99` may rest. */
enum { LEDGER_TAIL_SAMPLES = 1000 };
/* Points of a series share their percentiles until they have this many requests together. */
enum { LEDGER_POINT_SAMPLES = 100 };

typedef struct RequestCounts {
    uint64_t requests;
    uint64_t outcomes[OUTCOME_COUNT];
    uint64_t writes; /* deletes included */
    uint64_t
        answers; /* that were ok and were given in this time, whenever their requests arrived */
    double latency_ns;     /* summed over those that were not rejected */
    int64_t more_attempts; /* than one a request */
    uint64_t reads_ok;
    uint64_t reads_stale;
    double stale_seconds; /* the sum of their ages */
    double stale_seconds_max;
    bool has_unknown_age;
} RequestCounts;

/* The requests that arrived in one cut. */
typedef struct Cohort {
    RequestCounts counts;
    Latencies *latencies; /* of its slice */
    Cut cut;
    struct Cohort *next;
} Cohort;

/* Consecutive cohorts that share a histogram: enough windows for percentiles to mean something. */
typedef struct Slice {
    Latencies latencies;
    uint64_t requests;
    size_t cohorts;
    Cohort *first;
    struct Slice *next;
} Slice;

typedef struct WindowCounts {
    Time elapsed;
    uint64_t requests;
    uint64_t ok;
} WindowCounts;

typedef struct LedgerScope {
    RequestCounts counts;
    Time elapsed;
    Latencies latencies;
    LatencySummary summary;
    /* For spans: the group of windows being filled, the one before, and the worst so far. */
    Latencies groups[2];
    unsigned filling;
    LatencyFigure worst_p99;
    /* For spans: the window being filled, and the lowest success of those before it. */
    Time window_index;
    WindowCounts window;       /* the present one */
    WindowCounts whole_window; /* the one before */
    double worst_success;
} LedgerScope;

typedef struct Ledger {
    Cohort *cohort; /* the present one */
    /* Its latest reads that were ok and took equally long, which are yet to be counted. */
    Time streak_latency;
    uint64_t streak;
    Memory *memory;
    Recorder *recorder;
    LedgerScope *scopes;
    size_t scope_count;
    Slice *oldest; /* not yet added to the scopes */
    Slice *newest;
    uint64_t since_full_slice;
    uint64_t unanswered;
    const Grid *grid;
    Course course;
    Slice *spare_slices;
    Cohort *spare_cohorts;
    Histogram scratch;
} Ledger;

/* Their subject is a Ledger. */
extern const Metric LEDGER_METRICS[];

void ledger_open(Ledger *ledger, Memory *memory, const Grid *grid, Recorder *recorder);

/* Counts an arrival. Pass the result to ledger_end, once. */
static inline Cohort *ledger_begin(Ledger *ledger, bool is_write)
{
    ledger->unanswered++;
    ledger->cohort->counts.writes += is_write;
    ledger->cohort->counts.requests++;
    return ledger->cohort;
}

static inline void ledger_end(Ledger *ledger, Cohort *cohort, Outcome outcome, Time latency)
{
    ledger->unanswered--;
    ledger->cohort->counts.answers += outcome == OUTCOME_OK;
    cohort->counts.outcomes[outcome]++;
    if (outcome != OUTCOME_REJECTED)
        cohort->counts.latency_ns += (double)latency;
    latencies_record(cohort->latencies, ledger->memory, outcome, latency);
}

static inline void ledger_end_streak(Ledger *ledger)
{
    Cohort *cohort = ledger->cohort;
    if (ledger->streak == 0)
        return;
    cohort->counts.requests += ledger->streak;
    cohort->counts.outcomes[OUTCOME_OK] += ledger->streak;
    cohort->counts.reads_ok += ledger->streak;
    cohort->counts.answers += ledger->streak;
    cohort->counts.latency_ns += (double)ledger->streak_latency * (double)(int64_t)ledger->streak;
    histogram_record_many(&cohort->latencies->ok, ledger->memory, ledger->streak_latency,
                          ledger->streak);
    ledger->streak = 0;
}

/* Begins and ends a read that is ok. */
static inline void ledger_count_read(Ledger *ledger, Time latency)
{
    if (latency != ledger->streak_latency) {
        ledger_end_streak(ledger);
        ledger->streak_latency = latency;
    }
    ledger->streak++;
}

static inline void ledger_count_stale(Cohort *cohort, StaleAge age)
{
    RequestCounts *counts = &cohort->counts;
    counts->reads_stale++;
    counts->stale_seconds += age.seconds;
    counts->stale_seconds_max = MAX(age.seconds, counts->stale_seconds_max);
    counts->has_unknown_age |= age.at_least;
}

void ledger_cut(Ledger *ledger, const Cut *cut);

/* Whether every request up to the last cut has ended. */
bool ledger_settle(Ledger *ledger);

/* Readies the spans' metrics, after the last request has ended. */
void ledger_close(Ledger *ledger);
