#include "cluster/calls/calls.h"

#include "cluster/calls/fanout.h"
#include "cluster/calls/sender.h"

#include <math.h>

static const char *const COALESCE_CHOICES[] = {"none", "node", "source", NULL};

const Setting CALL_SETTINGS[] = {
    {SETTING(CallSpec, timeout, "timeout", TYPE_TIME), .default_text = "none",
     .traits = SETTING_POSITIVE | SETTING_UNLIMITED | SETTING_LIVE,
     .help = "For each attempt. The server does not know, so abandoned work still takes a worker."},
    {SETTING(CallSpec, retry, "retry", TYPE_RETRY), .group = RETRY_SETTINGS,
     .shorthand = "attempts", .traits = SETTING_LIVE,
     .help = "Tries again after a timeout, a failure or a rejection. `none`, a count of attempts, "
             "or a map of these:"},
    {SETTING(CallSpec, hedge, "hedge", TYPE_TIME), .default_text = "none",
     .traits = SETTING_UNLIMITED | SETTING_LIVE,
     .help = "Sends a second copy of an attempt that has taken this long. The first success "
             "counts, and the other copy runs on."},
    {SETTING(CallSpec, breaker, "breaker", TYPE_BREAKER), .group = BREAKER_SETTINGS,
     .shorthand = "failures", .traits = SETTING_LIVE,
     .help = "Rejects calls without making them while too many fail. `none`, or a map of these:"},
    {SETTING(CallSpec, fanout, "fanout", TYPE_FANOUT), .default_text = "1",
     .help =
         "Each call asks for this many keys at once, or asks `all` nodes. It ends with the last "
         "answer, and is ok if all are. Each branch has its own retries, hedge and timeout."},
    {SETTING(CallSpec, coalesce, "coalesce", TYPE_CHOICE), .default_text = "none",
     .choices = COALESCE_CHOICES, .traits = SETTING_LIVE,
     .help = "Keeps one read in flight for each key and calling node, or for each key and the "
             "process that asked for it (a source, or a node of a `service` in front)."},
    {0},
};

void calls_check(Reader *reader, const Value *map, const CallSpec *spec)
{
    const RetrySpec *retry = &spec->retry;
    if (retry->attempts == UNLIMITED && MIN(retry->backoff, retry_cap(retry)) == 0 &&
        isinf(retry->budget) && spec->timeout == TIME_NEVER)
        reader_fail(
            reader, value_locate(map, "retry"),
            "unlimited retries with no pause and no timeout loop for ever while no time "
            "passes; give 'retry' a 'backoff' and 'cap' above zero, or a count of 'attempts'");
}

Layer *calls_open(const CallSite *site, Layer *target)
{
    Layer *attempt = hedge_open(site, timeout_open(site, fanout_aim(site, target)));
    return fanout_open(site, retry_open(site, breaker_open(site, attempt)), target);
}

void *layer_create(const CallSite *site, size_t size, void (*call)(Layer *, Frame *), Layer *inner)
{
    Cluster *cluster = site->caller->cluster;
    Layer *layer = memory_alloc(cluster->memory, 1, size);
    *layer = (Layer){call, inner, cluster};
    return layer;
}

void layer_relay(Frame *frame, const Reply *reply)
{
    const Layer *layer = frame->owner;
    frame_finish(&layer->cluster->frames, frame, reply);
}

Frame *calls_find_client(const Cluster *cluster, Frame *frame)
{
    const Component *workload = sender_of(cluster, &frame->request)->workload;
    while (frame && frame->owner != workload)
        frame = handle_frame(frame->parent);
    return frame;
}

void calls_count_attempts(const CallSite *site, Frame *frame, int64_t more)
{
    const Cluster *cluster = site->caller->cluster;
    const Sender *sender = sender_of(cluster, &frame->request);
    if (site->extra_reads && frame->request.operation == OPERATION_READ)
        *site->extra_reads += more;
    Frame *client = sender->workload == site->caller ? calls_find_client(cluster, frame) : NULL;
    if (client)
        sender->count_attempts(client, more);
}

bool calls_read_optional_group(Reader *reader, const Setting *setting, const Value *value,
                               void *field)
{
    static const char *const off[] = {"none", "never", "off", "false", "no", NULL};
    static const char *const on[] = {"on", "true", "yes", NULL};
    g_autofree char *word = g_ascii_strdown(value->text, -1);
    if (g_strv_contains(on, word))
        value = value_empty(reader->arena, value->at, VALUE_MAP);
    return g_strv_contains(off, word) || settings_read_group(reader, setting, value, field);
}
