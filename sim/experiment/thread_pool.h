/* Replications on threads. They are handed back in order, so `--jobs` cannot change a result. */
#pragma once

#include "model/simulate.h"

typedef struct ReplicationJob {
    const Model *model; /* kept until its replication is taken, or the pool is destroyed */
    uint64_t number;
    double share; /* of all the work, for progress */
} ReplicationJob;

typedef struct ThreadPoolOptions {
    unsigned jobs;          /* 0 for one a core; fewer run if the machine lacks the memory */
    atomic_bool *interrupt; /* also set by thread_pool_destroy, if work remains */
    /* Called on the taker's thread about ten times a second, with the share done. Optional. */
    void (*on_progress)(double done);
    /* Called by a search, whose length is not known, with what it tries next. Optional. */
    void (*on_step)(const char *step);
} ThreadPoolOptions;

typedef struct ThreadPool ThreadPool;

ThreadPool *thread_pool_create(ThreadPoolOptions options);
void thread_pool_destroy(ThreadPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThreadPool, thread_pool_destroy)

/* Whether another job may be added before a replication is taken. */
bool thread_pool_has_room(const ThreadPool *pool);

/* Fails if no thread could start. */
bool thread_pool_add(ThreadPool *pool, ReplicationJob job, GError **error);

/* Waits for the oldest job's replication, which the caller then owns. NULL once an interrupt has
 * kept it from starting, as it has all after it. */
Replication *thread_pool_take(ThreadPool *pool);
