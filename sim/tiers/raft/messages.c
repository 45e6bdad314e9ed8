#include "node/visit.h"
#include "tiers/raft/raft.h"

/* An append whose entries a follower's worker is storing. */
typedef struct Delivery {
    Frame frame;
    Message append;
} Delivery;

void messages_open(Raft *raft)
{
    Memory *memory = tier_cluster(raft->tier)->memory;
    raft->messages = slab_make(memory, sizeof(Message));
    raft->deliveries = slab_make(memory, sizeof(Delivery));
}

static void stored(Frame *frame, const Reply *reply)
{
    const Message *append = &((Delivery *)frame)->append;
    Server *follower = append->to;
    if (reply->outcome == OUTCOME_OK && follower->term == append->term)
        log_on_append(follower, append);
    slab_give(&follower->raft->deliveries, frame);
}

static void on_append(Server *server, const Message *append)
{
    Raft *raft = server->raft;
    if (append->term < server->term) {
        message_send(server, append->from,
                     (Message){.kind = MESSAGE_APPEND_REPLY, .term = server->term});
        return;
    }
    follow(server, append->term, append->from);
    if (append->last == append->index) {
        log_on_append(server, append);
        return;
    }
    Delivery *delivery = slab_take(&raft->deliveries);
    delivery->frame = (Frame){.resume = stored,
                              .request = {.operation = OPERATION_WRITE},
                              .early_reply_until = NO_EARLY_REPLY};
    delivery->append = *append;
    frame_renew(&tier_cluster(raft->tier)->frames, &delivery->frame);
    visit_node(&raft->tier->station, &delivery->frame, server->id);
}

static void receive(Server *server, const Message *message)
{
    switch (message->kind) {
    case MESSAGE_APPEND:
    case MESSAGE_COMMIT:
        on_append(server, message);
        break;
    case MESSAGE_APPEND_REPLY:
        if (message->term > server->term)
            become_follower(server, message->term, NOBODY);
        else if (message->term == server->term && server->role == ROLE_LEADER)
            leader_on_reply(server, message);
        break;
    case MESSAGE_PRE_VOTE:
    case MESSAGE_VOTE:
        election_on_request(server, message);
        break;
    case MESSAGE_PRE_VOTE_REPLY:
    case MESSAGE_VOTE_REPLY:
        election_on_reply(server, message);
        break;
    }
}

void message_arrive(Actor *actor)
{
    Message *message = (Message *)actor;
    Raft *raft = message->to->raft;
    if (tier_node_is_up(raft->tier, message->to->id))
        receive(message->to, message);
    slab_give(&raft->messages, message);
}
