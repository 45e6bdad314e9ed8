/* Another attempt after each that did not end ok. A tier that retries does not know whether its own
 * caller still waits, which is why retries at several tiers multiply. */
#include "cluster/calls/calls.h"
#include "cluster/pauses.h"
#include "cluster/runaway.h"

#include <math.h>

/* The retries that a budget can save up while all goes well. */
static const double BUDGET_RESERVE = 10;
/* Ten deposits of 0.1 must pay for a retry. */
static const double BUDGET_ROUNDING = 1e-9;

static const LoopKind RETRYING = {
    "retried calls", "give its 'retry' a longer 'backoff' and 'cap', or fewer 'attempts'"};

typedef struct Retrier {
    Layer layer;
    CallSite site;
    const RetrySpec *spec;
    Random random;
    Pauses *pauses;
    double balance; /* of the budget, in retries */
} Retrier;

typedef struct Attempts {
    Frame frame;
    uint64_t made;
    Time pause;        /* before the latest */
    bool holds_credit; /* the reserve was full, so the call kept its share of the budget */
} Attempts;
FRAME_TYPE(Attempts);

static const char *const JITTERS[] = {"none", "full", "equal", "decorrelated", NULL};

const Setting RETRY_SETTINGS[] = {
    {SETTING(RetrySpec, attempts, "attempts", TYPE_COUNT), .default_text = "3", .min = 1,
     .traits = SETTING_UNLIMITED | SETTING_LIVE, .help = "Counting the first; or `unlimited`."},
    {SETTING(RetrySpec, backoff, "backoff", TYPE_TIME), .default_text = "100ms",
     .traits = SETTING_LIVE,
     .help = "The pause before the first retry. It doubles for each further one."},
    {SETTING(RetrySpec, cap, "cap", TYPE_TIME), .traits = SETTING_UNLIMITED | SETTING_LIVE,
     .help = "The longest pause. Without it, 10s or `backoff`, whichever is longer."},
    {SETTING(RetrySpec, jitter, "jitter", TYPE_CHOICE), .default_text = "full", .choices = JITTERS,
     .traits = SETTING_LIVE,
     .help = "`full` draws from nothing to the whole pause, `equal` from its upper half, and "
             "`decorrelated` from `backoff` to three times the previous pause."},
    {SETTING(RetrySpec, budget, "budget", TYPE_SHARE), .default_text = "none", .max = 1000,
     .traits = SETTING_UNLIMITED | SETTING_LIVE,
     .help = "The most retries, as a share of the first attempts of the whole workload or tier. "
             "No more than 10 can be saved up."},
    {0},
};

/* Other counts take `none` to mean that there is no limit, which here is the opposite of its sense.
 */
static bool read_retry(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    if (!calls_read_optional_group(reader, setting, value, field))
        return false;
    if (value->kind != VALUE_MAP || !value_get(value, "cap"))
        ((RetrySpec *)field)->cap = DEFAULT_CAP;
    const Value *attempts = value->kind == VALUE_MAP ? value_get(value, "attempts") : NULL;
    if (attempts && ((const RetrySpec *)field)->attempts == UNLIMITED &&
        g_ascii_strcasecmp(attempts->text, "unlimited") != 0)
        return reader_fail(reader, attempts->at,
                           "attempts: '%s' could mean two things; write 1 for no retries, or "
                           "'unlimited'",
                           attempts->text);
    return true;
}

const SettingType TYPE_RETRY = {.name = "map", .size = sizeof(RetrySpec), .read = read_retry};

Time retry_cap(const RetrySpec *spec)
{
    return spec->cap == DEFAULT_CAP ? MAX(10 * TIME_SECOND, spec->backoff) : spec->cap;
}

static Time draw_pause(Retrier *retrier, const Attempts *attempts)
{
    const RetrySpec *spec = retrier->spec;
    const double base = (double)spec->backoff;
    const double doubled = base * (double)(UINT64_C(1) << MIN(attempts->made - 1, 63));
    const double whole = MIN(doubled, (double)retry_cap(spec));
    if (spec->jitter == JITTER_NONE)
        return time_round(whole);
    const double part = random_uniform(&retrier->random);
    if (spec->jitter != JITTER_DECORRELATED)
        return time_round(whole * (spec->jitter == JITTER_FULL ? part : (1 + part) / 2));
    const double previous = attempts->made == 1 ? base : MAX((double)attempts->pause, base);
    return MIN(time_round(base + part * (3 * previous - base)), retry_cap(spec));
}

static bool budget_allows(Retrier *retrier, Attempts *attempts)
{
    if (isinf(retrier->spec->budget))
        return true;
    if (attempts->holds_credit)
        retrier->balance += retrier->spec->budget;
    attempts->holds_credit = false;
    if (retrier->balance < 1 - BUDGET_ROUNDING)
        return false;
    retrier->balance--;
    return true;
}

static void try_again(Actor *actor)
{
    Attempts *attempts = (Attempts *)actor;
    Frame *frame = &attempts->frame;
    const Retrier *retrier = frame->owner;
    Cluster *cluster = retrier->layer.cluster;
    /* The node that was making the call has crashed. */
    if (!handle_frame(frame->parent)) {
        frame_end(&cluster->frames, frame);
        return;
    }
    attempts->made++;
    runaway_count_turn(retrier->site.caller, &RETRYING);
    calls_count_attempts(&retrier->site, frame, 1);
    layer_call(retrier->layer.inner, frame);
}

/* Even a retry without a pause gets an event, or instant failures would nest as many calls. */
static void on_reply(Frame *frame, const Reply *reply)
{
    Attempts *attempts = (Attempts *)frame;
    Retrier *retrier = frame->owner;
    Cluster *cluster = retrier->layer.cluster;
    if (reply->outcome == OUTCOME_OK || attempts->made >= retrier->spec->attempts ||
        !budget_allows(retrier, attempts)) {
        frame_finish(&cluster->frames, frame, reply);
        return;
    }
    attempts->pause = draw_pause(retrier, attempts);
    frame->actor.wake = try_again;
    pauses_add(retrier->pauses, frame, time_add(reply->at, attempts->pause));
}

static void call(Layer *layer, Frame *parent)
{
    Retrier *retrier = (Retrier *)layer;
    if (retrier->spec->attempts <= 1) {
        layer_call(layer->inner, parent);
        return;
    }
    Attempts *attempts = frame_spawn(&layer->cluster->frames, layer, parent);
    attempts->frame.resume = on_reply;
    attempts->made = 1;
    attempts->holds_credit = retrier->balance >= BUDGET_RESERVE;
    if (!attempts->holds_credit && !isinf(retrier->spec->budget))
        retrier->balance += retrier->spec->budget;
    layer_call(layer->inner, &attempts->frame);
}

Layer *retry_open(const CallSite *site, Layer *inner)
{
    if (site->spec->retry.attempts <= 1 && !site->changes)
        return inner;
    Retrier *retrier = layer_create(site, sizeof *retrier, call, inner);
    retrier->site = *site;
    retrier->spec = &site->spec->retry;
    retrier->random = random_stream(site->caller->seed, "backoff");
    retrier->pauses = pauses_create(inner->cluster);
    return &retrier->layer;
}
