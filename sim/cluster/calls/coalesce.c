/* Single flight: callers that want a read which is already under way wait for its reply. */
#include "cluster/calls/calls.h"

typedef struct Coalescer {
    Layer layer;
    CallSite site;
    KeyTable flights;
} Coalescer;

/* Its `link` lists a frame for each caller, newest first. */
typedef struct Flight {
    Frame frame;
    RecordId record;
} Flight;
FRAME_TYPE(Flight);

typedef struct FlightRecord {
    Record record;
    Flight *flight;
} FlightRecord;

static Frame *reversed(Frame *list)
{
    Frame *result = NULL;
    while (list) {
        Frame *rest = list->link;
        list->link = result;
        result = list;
        list = rest;
    }
    return result;
}

static void land(Frame *frame, const Reply *reply)
{
    Coalescer *coalescer = frame->owner;
    FramePool *pool = &coalescer->layer.cluster->frames;
    Frame *waiter = reversed(frame->link);
    key_table_remove(&coalescer->flights, ((Flight *)frame)->record);
    frame_end(pool, frame);
    for (Frame *next = NULL; waiter; waiter = next) {
        next = waiter->link;
        frame_finish(pool, waiter, reply);
    }
}

static void board(Coalescer *coalescer, Flight *flight, Frame *caller)
{
    Frame *waiter = frame_spawn(&coalescer->layer.cluster->frames, coalescer, caller);
    waiter->link = flight->frame.link;
    flight->frame.link = waiter;
}

static void call(Layer *layer, Frame *parent)
{
    Coalescer *coalescer = (Coalescer *)layer;
    const Request *request = &parent->request;
    if (request->operation != OPERATION_READ || coalescer->site.spec->coalesce == COALESCE_NONE) {
        layer_call(layer->inner, parent);
        return;
    }
    const uint32_t holder =
        coalescer->site.spec->coalesce == COALESCE_NODE ? parent->node : request->process;
    const RecordId id = key_table_ensure(&coalescer->flights, request->key, holder);
    FlightRecord *record = key_table_at(&coalescer->flights, id);
    if (record->flight) {
        calls_count_attempts(&coalescer->site, parent, -1);
        board(coalescer, record->flight, parent);
        return;
    }

    Flight *flight = frame_spawn(&layer->cluster->frames, coalescer, parent);
    record->flight = flight;
    flight->record = id;
    flight->frame.resume = land;
    flight->frame.is_shared = true;
    flight->frame.link = NULL;
    flight->frame.unwatched_until = WATCHED;
    board(coalescer, flight, parent);
    layer_call(layer->inner, &flight->frame);
}

Layer *coalesce_open(const CallSite *site, Layer *inner)
{
    if (site->spec->coalesce == COALESCE_NONE && !site->changes)
        return inner;
    Coalescer *coalescer = layer_create(site, sizeof *coalescer, call, inner);
    coalescer->site = *site;
    coalescer->site.extra_reads = NULL; /* a tier counts its reads after coalescing */
    key_table_open(&coalescer->flights, inner->cluster->memory, sizeof(FlightRecord));
    return &coalescer->layer;
}
