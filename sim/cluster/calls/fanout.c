#include "cluster/calls/fanout.h"

#include "cluster/calls/sender.h"
#include "cluster/visit.h"

typedef struct Fan {
    Layer layer;
    CallSite site;
    const Tier *every_node_of; /* NULL when the branches are keys */
} Fan;

typedef struct Gather {
    Frame frame;
    /* The reply so far. Its version is that of the caller's own key, and the oldest if several
     * nodes answer for that key. */
    Version version;
    Time ends;
    Time first_missed_write; /* the earliest acknowledgement of a write that a further key lacks */
    Outcome outcome;
    uint32_t awaited;
} Gather;
FRAME_TYPE(Gather);

typedef struct Branch {
    Frame frame;
    uint32_t number;
    uint32_t target; /* under `all` */
} Branch;
FRAME_TYPE(Branch);

static bool read_fanout(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    if (g_ascii_strcasecmp(value->text, "all") == 0) {
        *(uint64_t *)field = FANOUT_ALL;
        return true;
    }
    const Setting row = {.name = setting->name, .type = &TYPE_COUNT, .min = 1, .max = 1e6};
    return setting_read(reader, &row, value, field);
}

const SettingType TYPE_FANOUT = {
    .name = "count or all", .size = sizeof(uint64_t), .read = read_fanout};

static void gather_reply(Frame *frame, const Reply *reply)
{
    Gather *gather = (Gather *)frame;
    gather->ends = MAX(gather->ends, reply->at);
    if (gather->outcome == OUTCOME_OK)
        gather->outcome = reply->outcome;
    if (--gather->awaited > 0)
        return;
    if (gather->outcome == OUTCOME_OK && gather->first_missed_write != TIME_NEVER) {
        const Cluster *cluster = ((const Fan *)frame->owner)->layer.cluster;
        Frame *client = calls_find_client(cluster, frame);
        if (client)
            sender_of(cluster, &frame->request)
                ->note_missed_write(client, gather->first_missed_write);
    }
    layer_relay(frame,
                &(Reply){gather->outcome, gather->version, gather->ends, reply->is_from_server});
}

/* The caller knows only of its own key, so the others are acknowledged and judged here. */
static void settle_further_key(Dataset *dataset, Gather *gather, const Request *request,
                               const Reply *reply)
{
    if (request->operation != OPERATION_READ)
        dataset_acknowledge(dataset, request->key, reply->version, reply->at);
    else if (reply->version < dataset_acknowledged(dataset, request->key))
        gather->first_missed_write =
            MIN(gather->first_missed_write,
                staleness_superseded_at(&dataset->staleness, request->key, reply->version));
}

static void on_branch_reply(Frame *frame, const Reply *reply)
{
    const Fan *fan = frame->owner;
    Gather *gather = (Gather *)frame->parent.frame;
    if (fan->every_node_of || ((const Branch *)frame)->number == 0)
        gather->version = MIN(gather->version, reply->version);
    else if (reply->outcome == OUTCOME_OK)
        settle_further_key(fan->site.dataset, gather, &frame->request, reply);
    layer_relay(frame, reply);
}

static void call_branch(Fan *fan, Gather *gather, uint32_t number)
{
    Cluster *cluster = fan->layer.cluster;
    Branch *branch = frame_spawn(&cluster->frames, fan, &gather->frame);
    branch->frame.resume = on_branch_reply;
    branch->number = number;
    if (fan->every_node_of) {
        branch->target = fan->every_node_of->placement->layout.members[number].node;
    } else if (number > 0) {
        Sender *sender = sender_of(cluster, &branch->frame.request);
        sender->draw_key(sender, &branch->frame.request);
        branch->frame.request.version = 0;
    }
    layer_call(fan->layer.inner, &branch->frame);
}

static void call(Layer *layer, Frame *parent)
{
    Fan *fan = (Fan *)layer;
    Cluster *cluster = layer->cluster;
    const uint32_t count = fan->every_node_of ? fan->every_node_of->placement->layout.member_count
                                              : (uint32_t)fan->site.spec->fanout;
    halt_if_interrupted(cluster->memory->halt);
    calls_count_attempts(&fan->site, parent, (int64_t)count - 1);
    Gather *gather = frame_spawn(&cluster->frames, layer, parent);
    gather->frame.resume = gather_reply;
    gather->version = UINT64_MAX;
    gather->ends = cluster->clock.now;
    gather->first_missed_write = TIME_NEVER;
    gather->outcome = OUTCOME_OK;
    gather->awaited = count;
    /* The nodes would each take their copy for a write of its own. */
    const Tier *tier = fan->every_node_of;
    if (tier && parent->request.operation != OPERATION_READ && tier->kind->orders_writes &&
        tier->kind->orders_writes(&tier->spec))
        dataset_assign_version(tier->dataset, &gather->frame.request);
    /* A success dated ahead can date a failure of the whole ahead, which only a ledger can take. */
    if (parent->parent.frame)
        gather->frame.unwatched_until = WATCHED;

    for (uint32_t branch = 0; branch < count; branch++)
        call_branch(fan, gather, branch);
}

Layer *fanout_open(const CallSite *site, Layer *inner, Layer *target)
{
    if (site->spec->fanout <= 1)
        return inner;
    Fan *fan = layer_create(site, sizeof *fan, call, inner);
    fan->site = *site;
    if (site->spec->fanout == FANOUT_ALL)
        fan->every_node_of = tier_of_entrance(target);
    return &fan->layer;
}

/* The layers between a branch and its attempt all wait for that, so their frames are there. */
static void enter_chosen_node(Layer *layer, Frame *parent)
{
    const Frame *branch = parent;
    while (branch->resume != on_branch_reply)
        branch = branch->parent.frame;
    visit_enter_node(tier_of_entrance(layer->inner), parent, ((const Branch *)branch)->target);
}

Layer *fanout_aim(const CallSite *site, Layer *target)
{
    if (site->spec->fanout != FANOUT_ALL)
        return target;
    return layer_create(site, sizeof(Layer), enter_chosen_node, target);
}

void fanout_check(Reader *reader, const Value *map, const CallSpec *spec, const TierSpec *to)
{
    if (spec->fanout != FANOUT_ALL)
        return;
    settings_forbid(reader, map, "via", "with 'fanout: all', which calls every node");
    if (to->kind->enters_anywhere)
        reader_fail(reader, value_locate(map, "fanout"),
                    "'fanout: all' cannot call each node of '%s', as a %s picks its own; give a "
                    "count of keys",
                    to->name, to->kind->name);
}

double fanout_leaves(const CallSpec *spec, const TierSpec *to)
{
    double leaves = 1;
    for (; to; spec = &to->calls, to = to->next)
        leaves *= spec->fanout == FANOUT_ALL ? to->node_list.count : (double)spec->fanout;
    return leaves;
}
