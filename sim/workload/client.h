/* The root frame of a request, which sends it and records what becomes of it. */
#pragma once

#include "workload/workload.h"

/* Its frame's owner is the Workload. */
typedef struct Client {
    Frame frame;
    Time began;
    ArrivalBucket *bucket;   /* NULL unless it waits for a reply */
    Version acknowledged;    /* for its key, when it began */
    Time first_missed_write; /* the earliest acknowledgement among those that its further keys
                                missed */
    uint32_t number;         /* in a closed loop */
} Client;
FRAME_TYPE(Client);

static inline void client_send(Workload *workload, Client *client)
{
    const Cluster *cluster = workload->component.cluster;
    client->frame.node = 0;
    client->began = cluster->clock.now;
    client->bucket = request_stats_begin(&workload->request_stats,
                                         client->frame.request.operation != OPERATION_READ);
    client->acknowledged = dataset_acknowledged(workload->tier->dataset, client->frame.request.key);
    client->first_missed_write = TIME_NEVER;
    layer_call(workload->calls, &client->frame);
}

/* For a read that missed a write, of its own key or of a further one. */
static inline StaleAge client_stale_age(const Dataset *dataset, const Client *client,
                                        Version version)
{
    const double further =
        time_seconds(client->began - MIN(client->first_missed_write, client->began));
    if (version >= client->acknowledged)
        return (StaleAge){further, false};
    const StaleAge own =
        staleness_age(&dataset->staleness, client->frame.request.key, version, client->began);
    return further > own.seconds ? (StaleAge){further, own.at_least} : own;
}

static inline void client_record(Workload *workload, Client *client, const Reply *reply)
{
    Dataset *dataset = workload->tier->dataset;
    const Request *request = &client->frame.request;
    ArrivalBucket *bucket = client->bucket;
    client->bucket = NULL;
    request_stats_end(&workload->request_stats, bucket, reply->outcome, reply->at - client->began);
    if (reply->outcome != OUTCOME_OK)
        return;
    if (request->operation == OPERATION_READ) {
        bucket->counts.reads_ok++;
        if (reply->version < client->acknowledged || client->first_missed_write <= client->began)
            request_stats_count_stale(bucket, client_stale_age(dataset, client, reply->version));
    } else {
        dataset_acknowledge(dataset, request->key, reply->version, reply->at);
    }
}
