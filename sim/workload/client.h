/* The root frame of a request, which sends it and records what becomes of it. */
#pragma once

#include "workload/workload.h"

/* Its frame's owner is the Workload. */
typedef struct Client {
    Frame frame;
    Time began;
    Cohort *cohort;          /* NULL unless it waits for a reply */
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
    client->cohort =
        ledger_begin(&workload->ledger, client->frame.request.operation != OPERATION_READ);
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
    Cohort *cohort = client->cohort;
    client->cohort = NULL;
    ledger_end(&workload->ledger, cohort, reply->outcome, reply->at - client->began);
    if (reply->outcome != OUTCOME_OK)
        return;
    if (request->operation == OPERATION_READ) {
        cohort->counts.reads_ok++;
        if (reply->version < client->acknowledged || client->first_missed_write <= client->began)
            ledger_count_stale(cohort, client_stale_age(dataset, client, reply->version));
    } else {
        dataset_acknowledge(dataset, request->key, reply->version, reply->at);
    }
}
