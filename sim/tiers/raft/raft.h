/* Raft, with the timers, pre-vote and quorum check of etcd. */
#pragma once

#include "tiers/raft/observer.h"
#include "tiers/raft/raft_spec.h"
#include "tiers/replicated/frontend.h"

typedef struct Raft Raft;

#define NOBODY UINT32_MAX

/* Every node's value for a key that has been written. */
typedef struct Values {
    Record record;
    Datum at_node[];
} Values;

typedef struct LogEntry {
    uint64_t term;
    Datum datum;
    RecordId values; /* NO_RECORD for the empty entry that opens a term */
} LogEntry;

typedef enum MessageKind {
    MESSAGE_PRE_VOTE,
    MESSAGE_PRE_VOTE_REPLY,
    MESSAGE_VOTE,
    MESSAGE_VOTE_REPLY,
    MESSAGE_APPEND,
    MESSAGE_APPEND_REPLY,
    MESSAGE_COMMIT, /* an append without entries, which wants no reply */
} MessageKind;

/* A leader's question whether it still leads, which replies echo. */
typedef struct Probing {
    uint64_t number;
    Time sent;
} Probing;

typedef struct Message {
    Actor actor;
    struct Server *to;
    uint32_t from;
    MessageKind kind;
    bool is_yes;
    uint64_t term;
    /* A candidate's last entry, the one before an append's, or how far a follower matches. */
    uint64_t index;
    uint64_t index_term; /* of a candidate's */
    uint64_t last;       /* an append stands for the entries of its sender's log up to here */
    uint64_t commit;
    Probing probing;
} Message;

/* A write in the log is answered once it has both an outcome and left the leader's worker. */
typedef enum Progress { WRITE_UNLOGGED, WRITE_LOGGED, WRITE_STORED, WRITE_DECIDED } Progress;

/* A client's request, on its way between nodes or waiting at one. */
typedef struct ClientRequest {
    Frame frame; /* its owner is the Raft, its parent the call, and its node where it is now */
    uint32_t origin;
    Outcome outcome;
    Datum datum;
    RecordId values; /* of its key, if known */
    Progress progress;
    uint64_t awaits; /* a write's index, or a read's probing */
} ClientRequest;

typedef struct ClientRequestList {
    ClientRequest *first;
    ClientRequest *last;
} ClientRequestList;

/* How far a node has come, in each way in which a majority must: the last entry that it shares, and
 * the number and the time of the last probing that it has answered. */
typedef enum Mark { MARK_MATCH, MARK_PROBING, MARK_PROBED_AT, MARKS } Mark;

typedef struct Majority {
    uint64_t reached; /* the highest mark that a majority has */
    uint32_t ahead;   /* the nodes with a higher one */
} Majority;

/* What a leader knows of each node, itself included. */
typedef struct Peer {
    uint64_t marks[MARKS];
    uint64_t previous; /* the entry after which appends begin */
    uint64_t match_at_tick;
    bool has_spoken; /* since the last check of the quorum, or with a vote */
} Peer;

typedef enum Role { ROLE_FOLLOWER, ROLE_PRE_CANDIDATE, ROLE_CANDIDATE, ROLE_LEADER } Role;

/* What a leader has to send to all, once its window has passed. */
typedef struct Batch {
    Actor timer;
    Time opens_at;
    bool has_entries;
    bool has_probing;
} Batch;

typedef struct Server {
    Actor ticker;
    Raft *raft;
    uint32_t id;

    /* These survive a crash. */
    uint64_t term;
    uint32_t voted_for;
    RingBuffer log;  /* its first entry is one that has been applied, kept for its term */
    uint64_t commit; /* entries are applied as soon as they are known to be committed */

    Role role;
    uint32_t leader;
    uint64_t elapsed_ticks;
    uint64_t timeout_ticks;
    uint64_t loyal_ticks;   /* for this many more, it ignores candidates */
    ClientRequestList held; /* came without a leader; refused at the next tick, lest clients spin */

    Peer *peers;
    uint32_t voices; /* the other nodes that have spoken */
    Majority majorities[MARKS];
    uint64_t last_at_tick;
    Batch batch;
    ClientRequestList writes;
    ClientRequestList reads;
} Server;

struct Raft {
    ReplicatedFrontend frontend;
    Tier *tier;
    const RaftSpec *spec;
    Server *servers;
    uint32_t count;
    uint32_t majority;
    uint64_t election_ticks;
    Hop hop;
    FixedDelayQueue *at_once;
    Random random;
    Slab messages;
    Slab deliveries;
    Slab client_requests;
    Observer observer;
};

static inline Datum *raft_values(const Raft *raft, RecordId id)
{
    return ((Values *)key_table_at(&raft->frontend.records, id))->at_node;
}

static inline uint64_t log_last(const Server *server)
{
    return server->log.end - 1;
}

static inline LogEntry *log_at(const Server *server, uint64_t index)
{
    return ring_buffer_at(&server->log, index);
}

static inline void server_hear(Server *server, uint32_t from)
{
    server->voices += !server->peers[from].has_spoken;
    server->peers[from].has_spoken = true;
}

/* messages.c */

void messages_open(Raft *raft);
void message_arrive(Actor *actor);

/* Inline, so that the message is built where it will live. */
static inline __attribute__((always_inline)) void message_send(const Server *from, uint32_t to,
                                                               Message message)
{
    Raft *raft = from->raft;
    Message *sent = slab_take(&raft->messages);
    message.actor.wake = message_arrive;
    message.to = &raft->servers[to];
    message.from = from->id;
    *sent = message;
    if (!network_send(&raft->frontend.network, raft->hop, from->id, to, &sent->actor))
        slab_give(&raft->messages, sent);
}

/* election.c */

void election_tick(Server *server);
void election_on_request(Server *server, const Message *request);
void election_on_reply(Server *server, const Message *reply);
/* `leader` may be NOBODY. */
void become_follower(Server *server, uint64_t term, uint32_t leader);
void become_leader(Server *server);
/* A message has come from the leader of this term. */
void follow(Server *server, uint64_t term, uint32_t leader);

/* leader.c */

void leader_open_term(Server *leader);
void leader_tick(Server *leader);
/* Returns the entry's index. The leader's own copy counts from leader_stored. */
uint64_t leader_append(Server *leader, LogEntry entry);
void leader_stored(Server *leader, uint64_t index);
/* Asks all whether it still leads, and returns the probing's number. */
uint64_t leader_probe(Server *leader);
bool leader_has_lease(const Server *leader);
void leader_on_reply(Server *leader, const Message *reply);

/* Whether it knows of every entry that was committed before its term. */
static inline bool leader_is_current(const Server *leader)
{
    return log_at(leader, leader->commit)->term == leader->term;
}

/* log.c */

/* Applies the entries up to `commit`, and forgets some of those before `needed`. */
void log_commit(Server *server, uint64_t commit, uint64_t needed);
void log_on_append(Server *follower, const Message *append);

/* errands.c */

void client_request_begin(Tier *tier, ClientCall *call);
void client_request_start_service(ClientRequest *client_request);
/* A commit or a confirmation has come. */
void client_requests_advance(Server *leader);
/* The server no longer leads, if it did. */
void client_requests_resign(Server *server);
void client_requests_refuse_held(Server *server);
