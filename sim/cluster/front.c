#include "cluster/front.h"

#include "cluster/foresight.h"
#include "cluster/visit.h"

#include <math.h>

enum { CHECKER_KEY_BYTES = 148 };

static bool is_read(const Call *call)
{
    return call->frame.request.operation == OPERATION_READ;
}

static void link_call(Front *front, Call *call)
{
    call->frame.link = NULL;
    call->older = front->newest;
    if (front->newest)
        front->newest->frame.link = &call->frame;
    else
        front->oldest = call;
    front->newest = call;
}

static void unlink_call(Front *front, Call *call)
{
    Call *newer = (Call *)call->frame.link;
    *(newer ? &newer->older : &front->newest) = call->older;
    if (call->older)
        call->older->frame.link = call->frame.link;
    else
        front->oldest = newer;
}

static Version surviving(const Front *front, RecordId known, uint64_t key)
{
    const RecordId record = front_record(front, known, key);
    return record == NO_RECORD ? 0 : front->protocol->surviving(front->network.tier, record);
}

static Version surviving_at_end(void *front, uint64_t key)
{
    return surviving(front, NO_RECORD, key);
}

static void report(Front *front, const Call *call, Datum datum)
{
    const uint64_t key = call->frame.request.key;
    const Sighting sighting = {is_read(call) ? datum.value : call->ticket, call->began,
                               front->network.clock->now, call->frame.node, is_read(call)};
    if (is_read(call))
        checker_end_read(&front->checker, call->ticket, &sighting, datum.version);
    else
        checker_end_write(&front->checker, key, &sighting, datum.version,
                          surviving(front, call->record, key));
}

static void finish(Front *front, Call *call, Outcome outcome, Datum datum)
{
    Cluster *cluster = tier_cluster(front->network.tier);
    unlink_call(front, call);
    server_times_end(&front->network.tier->times, call->began, outcome, cluster->clock.now);
    if (outcome == OUTCOME_OK && frame_is_wanted(&call->frame))
        report(front, call, datum);
    else
        checker_give_up(&front->checker, call->ticket, is_read(call));
    frame_finish(&cluster->frames, &call->frame,
                 &(Reply){.outcome = outcome, .version = datum.version, .at = cluster->clock.now});
}

void front_answer(Front *front, Handle call, Datum datum)
{
    if (handle_frame(call))
        finish(front, (Call *)call.frame, OUTCOME_OK, datum);
}

void front_refuse(Front *front, Handle call, Outcome outcome)
{
    if (handle_frame(call))
        finish(front, (Call *)call.frame, outcome, (Datum){0});
}

static Time deadline(const Front *front)
{
    return front->oldest ? time_add(front->oldest->began, front->request_timeout) : TIME_NEVER;
}

static void set_timer(Front *front)
{
    front->is_timing = deadline(front) != TIME_NEVER;
    if (front->is_timing)
        clock_schedule(front->network.clock, NULL, RANK_TIMEOUT, deadline(front), &front->timer);
}

static void expire(Actor *timer)
{
    Front *front = CONTAINER_OF(timer, Front, timer);
    while (deadline(front) <= front->network.clock->now) {
        tier_cluster(front->network.tier)->may_abandon = true;
        finish(front, front->oldest, OUTCOME_TIMED_OUT, (Datum){0});
    }
    set_timer(front);
}

static void enter(Layer *entrance, Frame *parent)
{
    Tier *tier = tier_of_entrance(entrance);
    Front *front = tier->state;
    Call *call = frame_spawn(&entrance->cluster->frames, front, parent);
    call->frame.node = visit_entry_node(tier, &parent->request);
    server_times_begin(&tier->times);
    if (!tier_node_is_up(tier, call->frame.node)) {
        server_times_end(&tier->times, tier_now(tier), OUTCOME_FAILED, tier_now(tier));
        cluster_finish(entrance->cluster, &call->frame, OUTCOME_FAILED);
        return;
    }
    call->frame.unwatched_until = WATCHED;
    call->began = tier_now(tier);
    call->ticket = checker_begin(&front->checker, parent->request.key, is_read(call), call->began,
                                 call->frame.node);
    call->record = key_table_confirm(&front->records, foresight_guess(tier, &parent->request),
                                     parent->request.key, 0);
    link_call(front, call);
    if (!front->is_timing)
        set_timer(front);
    front->protocol->begin(tier, call);
}

static bool has_network(const TierSpec *spec)
{
    return value_get(spec->source, "network") || spec->kind->network_time(spec) > 0;
}

void front_open(Front *front, Tier *tier, const Protocol *protocol, Time request_timeout)
{
    const Cluster *cluster = tier_cluster(tier);
    *front = (Front){.network = network_make(tier, protocol->network_changed),
                     .protocol = protocol,
                     .timer = {.wake = expire},
                     .request_timeout = request_timeout};
    key_table_open(&front->records, cluster->memory, protocol->record_bytes(&tier->spec));
    checker_open(&front->checker, cluster->memory, cluster->grid);
    front->checker.timeline = front->network.timeline;
    tier->state = front;
    tier->entrance.call = enter;
    if (tier->spec.roster.count > 1 && !tier_spec_ever(&tier->spec, has_network))
        journal_note(cluster->journal,
                     "%s has no 'network', so its messages take no time. That flatters its "
                     "latency and its consistency.",
                     tier->spec.name);
}

static bool is_at_dead_node(const Frame *frame, const void *context)
{
    const Front *front = context;
    return frame->owner == front && !tier_node_is_up(front->network.tier, frame->node);
}

void front_outage(Front *front)
{
    Cluster *cluster = tier_cluster(front->network.tier);
    network_note_states(&front->network);
    size_t count = 0;
    Handle *calls = frame_pool_find(&cluster->frames, is_at_dead_node, front, &count);
    for (size_t i = 0; i < count; i++)
        front_refuse(front, calls[i], OUTCOME_FAILED);
    memory_free(cluster->memory, calls);
}

static void record_freshness(const Tier *tier, const Freshness *freshness)
{
    CurvePoint *points =
        journal_curve(tier_cluster(tier)->journal, tier->spec.name, "stale_by_age", AGE_BINS);
    for (size_t bin = 0; bin < AGE_BINS; bin++)
        points[bin] = (CurvePoint){freshness_age(bin), freshness_stale_share(freshness, bin)};
}

static void record_timeline(const Tier *tier, const NodeTimeline *timeline)
{
    const Roster *roster = &tier->spec.roster;
    for (uint32_t node = 0; node < roster->count; node++) {
        g_autofree char *owner = g_strconcat(tier->spec.name, "/", roster->nodes[node].name, NULL);
        node_timeline_record(timeline, node, tier_cluster(tier)->journal, owner);
    }
}

static void record_proof(const Tier *tier, const Proof *proof)
{
    const char *nodes[G_N_ELEMENTS(proof->steps)];
    for (size_t i = 0; i < proof->count; i++)
        nodes[i] = tier->spec.roster.nodes[proof->steps[i].node].name;
    g_autofree char *text = proof_describe(proof, tier->spec.name, nodes);
    journal_note(tier_cluster(tier)->journal, "%s", text);
}

void front_close(Tier *tier)
{
    Front *front = tier->state;
    for (const Call *call = front->oldest; call; call = (const Call *)call->frame.link) {
        checker_give_up(&front->checker, call->ticket, is_read(call));
        server_times_end(&tier->times, call->began, OUTCOME_UNFINISHED, tier_now(tier));
    }
    checker_audit(&front->checker, surviving_at_end, front);
    record_freshness(tier, &front->checker.freshness);
    if (front->network.timeline)
        record_timeline(tier, front->network.timeline);
    if (front->checker.proof.count > 0)
        record_proof(tier, &front->checker.proof);
}

/* These records span several cache lines. */
static void foresee_whole(const KeyTable *table, Foresight *foresight, size_t count)
{
    static const uint32_t holders[FORESIGHT_KEYS];
    enum { LINE_WORDS = 8, MOST_WORDS = 4 * LINE_WORDS };
    const uint32_t last = MIN(table->record_words, MOST_WORDS) - 1;
    key_table_foresee(table, foresight->keys, holders, foresight->guesses, count);
    for (size_t i = 0; i < count; i++)
        for (uint32_t word = LINE_WORDS; word < last + LINE_WORDS; word += LINE_WORDS)
            memory_prefetch(key_table_at(table, foresight->guesses[i] + MIN(word, last)));
}

void front_foresee(const Tier *tier, Foresight *foresight, size_t count)
{
    const Front *front = tier->state;
    if (key_table_is_large(&front->checker.registers))
        foresee_whole(&front->checker.registers, foresight, count);
    foresee_whole(&front->records, foresight, count);
}

double front_expected_memory(const TierSpec *spec, double seconds, const Protocol *protocol)
{
    return key_space_written(&spec->keys, seconds) *
           (double)(CHECKER_KEY_BYTES + protocol->record_bytes(spec));
}

static const Checker *checker_of(Reading reading)
{
    const Front *front = ((const Tier *)reading.subject)->state;
    return &front->checker;
}

double front_linearizable(Reading reading)
{
    return checker_of(reading)->violations.scopes[reading.scope] == 0;
}

double front_checked_reads(Reading reading)
{
    return checker_of(reading)->checked_reads.scopes[reading.scope];
}

double front_acknowledged_writes(Reading reading)
{
    return checker_of(reading)->acknowledged_writes.scopes[reading.scope];
}

double front_lost_writes(Reading reading)
{
    return checker_of(reading)->lost_writes.scopes[reading.scope];
}
