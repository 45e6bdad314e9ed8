/* A tier that is replicated by Raft (Ongaro and Ousterhout, 2014), with the tick-based timers,
 * PreVote, CheckQuorum, ReadIndex and lease reads of etcd.
 *
 * It differs from a real implementation in what it need not simulate. Membership is fixed. An
 * AppendEntries message carries a range of indexes, and the follower copies those entries from the
 * sender's log. A snapshot is copied in the same way, as part of an append.
 *
 * This header is shared by the files of this folder. safety.c checks the paper's safety properties
 * in the sanitizer build. */
#pragma once

#include "tiers/raft/observer.h"
#include "tiers/raft/raft_spec.h"
#include "tiers/replicated/frontend.h"

typedef struct Raft Raft;

#define NO_SERVER UINT32_MAX

/* The state machines' contents for one key that has been written: the value at each server. */
typedef struct RaftRecord {
    Record record;
    Datum at_node[];
} RaftRecord;

typedef struct LogEntry {
    uint64_t term;
    Datum datum;
    RecordId record; /* of the key; NO_RECORD for the no-op entry that starts a term */
} LogEntry;

typedef enum MessageKind {
    MESSAGE_PRE_VOTE,
    MESSAGE_PRE_VOTE_REPLY,
    MESSAGE_VOTE,
    MESSAGE_VOTE_REPLY,
    MESSAGE_APPEND,
    MESSAGE_APPEND_REPLY,
    MESSAGE_COMMIT, /* an append that only announces the commit index, and gets no reply */
} MessageKind;

/* Identifies a round of heartbeats. Followers echo it, so that the leader learns that it was still
 * the leader when it sent them. ReadIndex uses the number, and a lease uses the time. */
typedef struct HeartbeatRound {
    uint64_t number;
    Time sent;
} HeartbeatRound;

typedef struct RaftMessage {
    Actor actor;
    struct RaftServer *to;
    uint32_t from;
    MessageKind kind;
    bool is_accepted;
    uint64_t term;
    /* In a vote request this is lastLogIndex, and in an append it is prevLogIndex. In the reply to
     * an append it is the index up to which the follower's log is known to match. */
    uint64_t index;
    uint64_t last_log_term; /* in a vote request */
    uint64_t last_index; /* an append stands for its sender's entries after `index`, up to this */
    uint64_t commit_index;
    HeartbeatRound heartbeat_round;
} RaftMessage;

/* A write in the log is answered once the leader's worker has stored it and its outcome is known.
 * These two can happen in either order. */
typedef enum WriteState {
    WRITE_UNLOGGED, /* it is not in the log yet, or it is a read */
    WRITE_LOGGED,   /* it is in the log, and waits for both */
    WRITE_STORED,   /* it waits only for its outcome */
    WRITE_DECIDED,  /* it waits only for the worker */
} WriteState;

/* A client's request, on its way between nodes or waiting at one. */
typedef struct ClientRequest {
    Frame frame;     /* its owner is the Raft, its parent the call, and its node where it is now */
    uint32_t origin; /* the node that the client called */
    Outcome outcome;
    Datum datum;
    RecordId record; /* of its key, if known */
    WriteState write_state;
    uint64_t waits_for; /* a write's log index, or the number of a read's heartbeat round */
} ClientRequest;

typedef struct ClientRequestList {
    ClientRequest *first;
    ClientRequest *last;
} ClientRequestList;

/* The numbers that a leader tracks for each server. Each only rises during a term, and the leader
 * acts on the highest value that a majority has reached. */
typedef enum Watermark {
    WATERMARK_MATCH,         /* the paper's matchIndex */
    WATERMARK_ROUND,         /* the last heartbeat round that the server has answered */
    WATERMARK_ROUND_SENT_AT, /* 1 + when the last append that it answered was sent; 0 if none */
    WATERMARK_COUNT,
} Watermark;

typedef struct MajorityWatermark {
    uint64_t reached; /* the highest value that a majority has reached */
    uint32_t ahead;   /* how many servers are beyond it */
} MajorityWatermark;

/* What a leader knows of each node, itself included. */
typedef struct PeerProgress {
    uint64_t watermarks[WATERMARK_COUNT];
    uint64_t prev_index; /* the paper's nextIndex - 1 */
    uint64_t match_at_tick;
    bool has_responded; /* since the last CheckQuorum; for a candidate, by granting its vote */
} PeerProgress;

typedef enum Role { ROLE_FOLLOWER, ROLE_PRE_CANDIDATE, ROLE_CANDIDATE, ROLE_LEADER } Role;

/* What a leader will broadcast once `batch_window` has passed since its last broadcast. */
typedef struct AppendBatch {
    Actor timer;
    Time next_send_at;
    bool has_entries;
    bool has_heartbeat;
} AppendBatch;

typedef struct RaftServer {
    Actor ticker;
    Raft *raft;
    uint32_t id;

    /* These survive a crash. */
    uint64_t term;
    uint32_t voted_for;
    RingBuffer log;        /* its first entry has been applied, and is kept for its term */
    uint64_t commit_index; /* entries are applied as soon as they are known to be committed */

    Role role;
    uint32_t leader;
    uint64_t elapsed_ticks;
    uint64_t timeout_ticks;
    uint64_t sticky_ticks; /* it ignores candidates for this many more ticks */
    /* Requests that came while no leader was known. They are refused at the next tick rather than
     * at once, so that a client which retries immediately cannot loop without time passing. */
    ClientRequestList awaiting_leader;

    /* The rest is for a leader, and the first two also for a candidate. */
    PeerProgress *peers;
    uint32_t responder_count; /* the other servers for which `has_responded` is set */
    MajorityWatermark majorities[WATERMARK_COUNT];
    uint64_t last_at_tick;
    AppendBatch batch;
    ClientRequestList writes;
    ClientRequestList reads;
} RaftServer;

struct Raft {
    ReplicatedFrontend frontend;
    Tier *tier;
    const RaftSpec *spec;
    RaftServer *servers;
    uint32_t count;
    uint32_t majority;
    uint64_t election_ticks;
    Hop hop;
    FixedDelayQueue *zero_delay_queue;
    Random random;
    Slab messages;
    Slab pending_appends;
    Slab client_requests;
    RaftObserver observer;
};

static inline Datum *raft_values(const Raft *raft, RecordId id)
{
    return ((RaftRecord *)key_table_at(&raft->frontend.records, id))->at_node;
}

static inline uint64_t log_last(const RaftServer *server)
{
    return server->log.end - 1;
}

static inline LogEntry *log_at(const RaftServer *server, uint64_t index)
{
    return ring_buffer_at(&server->log, index);
}

static inline void server_note_response(RaftServer *server, uint32_t from)
{
    assert_costly(server->role != ROLE_FOLLOWER && from != server->id);
    server->responder_count += !server->peers[from].has_responded;
    server->peers[from].has_responded = true;
}

/* messages.c */

void messages_open(Raft *raft);
void message_arrive(Actor *actor);

/* Inline, so that the message is built where it will live. */
static inline __attribute__((always_inline)) void message_send(const RaftServer *from, uint32_t to,
                                                               RaftMessage message)
{
    Raft *raft = from->raft;
    assert_costly(to < raft->count && to != from->id);
    RaftMessage *sent = slab_take(&raft->messages);
    message.actor.wake = message_arrive;
    message.to = &raft->servers[to];
    message.from = from->id;
    *sent = message;
    if (!network_send(&raft->frontend.network, raft->hop, from->id, to, &sent->actor))
        slab_give(&raft->messages, sent);
}

/* election.c */

void election_tick(RaftServer *server);
void election_on_request(RaftServer *server, const RaftMessage *request);
void election_on_reply(RaftServer *server, const RaftMessage *reply);
/* `leader` may be NO_SERVER. */
void become_follower(RaftServer *server, uint64_t term, uint32_t leader);
void become_leader(RaftServer *server);
/* Call when a message has come from the leader of `term`. It resets the election timer. */
void follow_leader(RaftServer *server, uint64_t term, uint32_t leader);

/* leader.c */

void leader_start_term(RaftServer *leader);
void leader_tick(RaftServer *leader);
/* Returns the entry's index. The leader's own copy counts towards a majority only once
 * leader_stored has been called. */
uint64_t leader_append(RaftServer *leader, LogEntry entry);
void leader_stored(RaftServer *leader, uint64_t index);
/* Starts a round of heartbeats to confirm that it still leads, and returns the round's number. */
uint64_t leader_confirm_leadership(RaftServer *leader);
bool leader_has_lease(const RaftServer *leader);
void leader_on_reply(RaftServer *leader, const RaftMessage *reply);

/* Until a leader has committed an entry of its own term, its commit index may be out of date, and
 * so it must not serve reads. */
static inline bool leader_has_committed_in_term(const RaftServer *leader)
{
    return log_at(leader, leader->commit_index)->term == leader->term;
}

/* log.c */

/* Applies the entries up to `commit_index`, and compacts the log. The entries from `keep_from` on
 * stay. */
void log_commit(RaftServer *server, uint64_t commit_index, uint64_t keep_from);
void log_on_append(RaftServer *follower, const RaftMessage *append);

/* safety.c: the safety properties of the paper's Figure 3, for use in assert_costly. */

/* Election Safety: no server has led in this server's term before. */
bool safety_term_has_no_leader(const RaftServer *server);
/* Leader Completeness: a new leader has every entry that was committed in an earlier term. */
bool safety_leader_is_complete(const RaftServer *leader);
/* Log Matching, for the entries from `first` on, which have just been added to the server's log. */
bool safety_logs_match(const RaftServer *server, uint64_t first);
/* State Machine Safety: no server has committed a different entry at this index. */
bool safety_commits_agree(const RaftServer *server, uint64_t index);

/* client_requests.c */

void client_request_begin(Tier *tier, ClientCall *call);
void client_request_start_service(ClientRequest *client_request);
/* Answers the writes that are now committed, and serves the reads that are now confirmed. */
void client_requests_advance(RaftServer *leader);
/* Fails the writes and reroutes the reads that wait at a server which is no longer the leader. */
void client_requests_step_down(RaftServer *server);
void client_requests_refuse_leaderless(RaftServer *server);
