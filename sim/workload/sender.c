#include "workload/sender.h"

#include "workload/client.h"

typedef struct WorkloadSender {
    Sender sender;
    Random key_random;
} WorkloadSender;

static void draw_key(Sender *sender, Request *request)
{
    Traffic *traffic = &((Workload *)sender->workload)->traffic;
    const KeysSpec *keys = &traffic->spec->keys;
    Random *random = &((WorkloadSender *)sender)->key_random;
    if (keys->order == ORDER_MONOTONIC) {
        popularity_draw_ranks(&traffic->popularity, random, &request->key, 1);
        request->key = traffic_monotonic_key(traffic, request);
    } else {
        popularity_draw_keys(&traffic->popularity, random, &request->key, 1);
    }
    if (keys->absent > 0 && request->operation == OPERATION_READ &&
        random_chance(random, keys->absent))
        request->key |= ABSENT_KEY;
}

static void count_attempts(Frame *client, int64_t more)
{
    ((Client *)client)->bucket->counts.more_attempts += more;
}

static void note_missed_write(Frame *frame, Time acknowledged)
{
    Client *client = (Client *)frame;
    client->first_missed_write = MIN(client->first_missed_write, acknowledged);
}

Sender *sender_open(Workload *workload)
{
    Component *component = &workload->component;
    WorkloadSender *sender = MEMORY_NEW(component->cluster->memory, WorkloadSender, 1);
    sender->sender = (Sender){component, draw_key, count_attempts, note_missed_write};
    sender->key_random = random_stream(component->seed, "further keys");
    return &sender->sender;
}
