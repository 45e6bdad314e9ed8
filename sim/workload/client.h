/* The root frame of a request, which sends it and records what becomes of it. */
#pragma once

#include "workload/workload.h"

/* What it takes to tell whether a read is stale, and by how long. */
typedef struct ReadCheck {
    Time began;
    Version acknowledged;    /* for its key, when it began */
    Time first_missed_write; /* the earliest acknowledgement of one that a further key lacked */
} ReadCheck;

/* Its frame's owner is the Workload. */
typedef struct Client {
    Frame frame;
    ReadCheck check;
    ArrivalBucket *bucket; /* NULL unless it waits for a reply */
    uint32_t number;       /* in a closed loop */
} Client;
FRAME_TYPE(Client);

static inline ReadCheck read_check_begin(const Workload *workload, uint64_t key)
{
    return (ReadCheck){.began = workload->component.cluster->clock.now,
                       .acknowledged = dataset_acknowledged(workload->tier->dataset, key),
                       .first_missed_write = TIME_NEVER};
}

void read_check_count_stale(const Workload *workload, ReadCheck check, uint64_t key,
                            Version version, ArrivalBucket *bucket);

/* Counts a read that was ok as stale if it missed a write, of its own key or of a further one. */
static inline void read_check_end(const Workload *workload, ReadCheck check, uint64_t key,
                                  Version version, ArrivalBucket *bucket)
{
    if (version < check.acknowledged || check.first_missed_write <= check.began)
        read_check_count_stale(workload, check, key, version, bucket);
}

/* Counts the arrival of the frame's request, which is to be sent next. */
static inline void client_begin(Workload *workload, Client *client)
{
    const Request *request = &client->frame.request;
    client->frame.node = 0;
    client->check = read_check_begin(workload, request->key);
    client->bucket =
        request_stats_begin(&workload->request_stats, request->operation != OPERATION_READ);
}

static inline void client_send(Workload *workload, Client *client)
{
    client_begin(workload, client);
    edge_call(workload->edge, &client->frame);
}

static inline void client_record(Workload *workload, Client *client, const Reply *reply)
{
    const Request *request = &client->frame.request;
    ArrivalBucket *bucket = client->bucket;
    assert_costly(bucket && reply->at >= client->check.began);
    client->bucket = NULL;
    request_stats_end(&workload->request_stats, bucket, reply->outcome,
                      reply->at - client->check.began);
    if (reply->outcome != OUTCOME_OK)
        return;
    if (request->operation == OPERATION_READ) {
        bucket->counts.reads_ok++;
        read_check_end(workload, client->check, request->key, reply->version, bucket);
    } else {
        dataset_acknowledge(workload->tier->dataset, request->key, reply->version, reply->at);
    }
}

/* What the tiers and edges on the way may ask of the workload. */
Origin client_origin(Workload *workload);
