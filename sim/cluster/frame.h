/* A request in flight is a tree of frames: one for the client, and one for each layer of a call
 * and each node that it visits. A frame waits for a timer (`actor.wake`) or for a child's reply
 * (`resume`). When a frame ends first, its timers and its children's replies are dropped, and the
 * children run on: that is all a timeout is. */
#pragma once

#include "engine/clock.h"
#include "measure/latencies.h"
#include "measure/versions.h"

#include <assert.h>

typedef enum Operation { OPERATION_READ, OPERATION_WRITE, OPERATION_DELETE } Operation;

/* Each frame starts with a copy of its parent's. */
typedef struct Request {
    uint64_t key;
    Version version;  /* that a read has taken or a write was given; 0 until then */
    uint32_t source;  /* the tenant or process that it came from; unique across workloads */
    uint32_t process; /* the last process that passed it on */
    uint32_t size;    /* of the value, in bytes */
    /* In seconds, as a trace recorded them; 0 if it did not. */
    float ttl;          /* of the value in a cache, or TTL_NOT_STORED */
    float service_time; /* at the tier that its workload calls */
    unsigned workload : 15;
    bool renews_ttl : 1; /* on a hit, `ttl` starts anew */
    uint8_t operation;
    uint8_t turn; /* in its workload's batch; see foresight.h */
} Request;

enum { WATCHED = -1 };
enum { TTL_NOT_STORED = -1 };

typedef struct Reply {
    Outcome outcome;
    Version version;
    Time at;             /* the present, or later; see `unwatched_until` */
    bool is_from_server; /* a node that is up sent it, unlike a refused connection or a timeout */
} Reply;

typedef struct Frame Frame;

/* Refers to a frame that may since have ended. */
typedef struct Handle {
    Frame *frame;
    uint64_t serial;
} Handle;

struct Frame {
    Actor actor; /* its serial is unique, rises with each new frame, and is 0 once it ends */
    void (*resume)(Frame *frame, const Reply *reply);
    void *owner; /* the workload, layer or tier that made it */
    Handle parent;
    Frame *link; /* for whatever list it is in */
    Request request;
    /* A successful reply due by this time may be delivered at once, dated ahead, because only
     * measurement would observe it. Whatever acts on a reply sets this to WATCHED. */
    Time unwatched_until;
    uint32_t node;  /* of the tier that it is visiting, or calling from */
    bool is_shared; /* its callers are the list at `link`; see coalesce.c */
};

/* A frame with more state is a struct that begins with a Frame, declared with FRAME_TYPE. */
enum { FRAME_BYTES = 152 };
#define FRAME_TYPE(Type) static_assert(sizeof(Type) <= FRAME_BYTES, #Type " must fit in a frame")

typedef struct FramePool {
    Frame *free;
    uint64_t last_serial;
    Memory *memory;
    char **chunks;
    size_t chunk_count;
    size_t chunk_capacity;
} FramePool;

void frame_pool_grow(FramePool *pool);

/* The frames in flight for which `matches` holds, oldest first. Free the array with memory_free. */
Handle *frame_pool_find(FramePool *pool, bool (*matches)(const Frame *frame, const void *context),
                        const void *context, size_t *count);

/* Visits every frame that is in use, in no particular order. `visit` must not begin or end any. */
void frame_pool_for_each(FramePool *pool, void (*visit)(Frame *frame, void *context),
                         void *context);

static inline Handle frame_handle(Frame *frame)
{
    return (Handle){frame, frame->actor.serial};
}

/* NULL if the frame has ended, or if there never was one. */
static inline Frame *handle_frame(Handle handle)
{
    return handle.frame && handle.frame->actor.serial == handle.serial ? handle.frame : NULL;
}

/* A frame without a parent. Its callbacks, and all from `request` to `node`, are for the caller to
 * fill in. */
static inline void *frame_begin(FramePool *pool, void *owner)
{
    if (__builtin_expect(!pool->free, 0))
        frame_pool_grow(pool);
    Frame *frame = pool->free;
    pool->free = frame->link;
    frame->actor.serial = ++pool->last_serial;
    frame->owner = owner;
    frame->parent.frame = NULL;
    frame->is_shared = false;
    return frame;
}

static inline void *frame_spawn(FramePool *pool, void *owner, Frame *parent)
{
    Frame *frame = frame_begin(pool, owner);
    frame->parent = frame_handle(parent);
    frame->request = parent->request;
    frame->unwatched_until = parent->unwatched_until;
    frame->node = parent->node;
    return frame;
}

/* Drops the frame's timers and its children's replies, and keeps the frame. */
static inline void frame_renew(FramePool *pool, Frame *frame)
{
    frame->actor.serial = ++pool->last_serial;
}

static inline void frame_end(FramePool *pool, Frame *frame)
{
    frame->actor.serial = 0;
    frame->link = pool->free;
    pool->free = frame;
}

/* Ends the frame, and replies to its parent if that still waits. */
static inline void frame_finish(FramePool *pool, Frame *frame, const Reply *reply)
{
    Frame *parent = handle_frame(frame->parent);
    frame_end(pool, frame);
    if (parent)
        parent->resume(parent, reply);
}

/* For a frame that has waited long enough to have left the processor's caches. It may be NULL. */
static inline void frame_prefetch(const Frame *frame)
{
    for (size_t offset = 0; frame && offset < FRAME_BYTES; offset += CACHE_LINE)
        memory_prefetch((const char *)frame + offset);
}

/* Whether anyone still waits for this work, however many calls away. Work that was begun with no
 * caller, such as a refresh, is always wanted. */
bool frame_is_wanted(const Frame *frame);
