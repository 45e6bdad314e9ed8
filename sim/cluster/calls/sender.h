/* What the layers of a call, at any tier, may ask of the workload that a request came from. */
#pragma once

#include "cluster/cluster.h"

typedef struct Sender {
    Component *workload;
    /* Gives `request` another of the workload's keys, without shifting its own traffic. */
    void (*draw_key)(struct Sender *sender, Request *request);
    /* The request whose root frame is `client` sends this many attempts more, or fewer. */
    void (*count_attempts)(Frame *client, int64_t more);
    /* That request read a further key, and missed a write that was acknowledged at this time. */
    void (*note_missed_write)(Frame *client, Time acknowledged);
} Sender;

static inline Sender *sender_of(const Cluster *cluster, const Request *request)
{
    return cluster->origins[request->workload].sender;
}
