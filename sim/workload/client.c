#include "workload/client.h"

/* Its age is that of the oldest write that it missed. */
void read_check_count_stale(const Workload *workload, ReadCheck check, uint64_t key,
                            Version version, ArrivalBucket *bucket)
{
    StaleAge age = {time_seconds(check.began - MIN(check.first_missed_write, check.began)), false};
    if (version < check.acknowledged) {
        const StaleAge own =
            staleness_age(&workload->tier->dataset->staleness, key, version, check.began);
        age = age.seconds > own.seconds ? (StaleAge){age.seconds, own.at_least} : own;
    }
    request_stats_count_stale(bucket, age);
}

static void draw_key(Component *workload, Request *request)
{
    traffic_draw_further_key(&((Workload *)workload)->traffic, request);
}

static void count_attempts(Frame *client, int64_t more)
{
    ((Client *)client)->bucket->counts.more_attempts += more;
}

static void note_missed_write(Frame *client, Time acknowledged)
{
    ReadCheck *check = &((Client *)client)->check;
    check->first_missed_write = MIN(check->first_missed_write, acknowledged);
}

Origin client_origin(Workload *workload)
{
    return (Origin){.workload = &workload->component,
                    .to = &workload->tier->component,
                    .via = workload->spec.via,
                    .via_count = workload->spec.via_count,
                    .cost = &workload->spec.cost,
                    .draw_key = draw_key,
                    .count_attempts = count_attempts,
                    .note_missed_write = note_missed_write};
}
