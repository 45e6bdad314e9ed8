#include "tiers/raft/raft_spec.h"

#include "tiers/replicated/frontend.h"

#include <assert.h>

enum { MAX_MEMBERS = 101 };

static_assert(sizeof(RaftSpec) <= sizeof((TierSpec){0}.options), "RaftSpec must fit");

static const char *const READ_POLICIES[] = {"linearizable", "lease", "local", NULL};

const Setting RAFT_SETTINGS[] = {
    {SETTING(RaftSpec, heartbeat, "heartbeat", TYPE_TIME), .default_text = "100ms", .min = 1e-3,
     .help =
         "Every node ticks at this interval, at its own phase, and a leader then sends to all."},
    {SETTING(RaftSpec, election_timeout, "election_timeout", TYPE_TIME), .default_text = "1s",
     .traits = SETTING_POSITIVE,
     .help = "A node campaigns after a silence drawn from [T, 2T) in whole ticks. A leader checks "
             "its majority every T."},
    {SETTING(RaftSpec, pre_vote, "pre_vote", TYPE_BOOL), .default_text = "true",
     .help = "A node starts an election only once a majority has said that it would win."},
    {SETTING(RaftSpec, sticky_leader, "sticky_leader", TYPE_BOOL), .default_text = "true",
     .help =
         "A leader, and a node that has heard one within `election_timeout`, ignore candidates."},
    {SETTING(RaftSpec, first_leader, "first_leader", TYPE_VALUE),
     .help = "The node that leads at the start; a random one unless set. With `none`, the run "
             "begins with an election."},
    {SETTING(RaftSpec, network, "network", TYPE_DELAY), .default_text = "0s",
     .traits = SETTING_LIVE, .help = "The one-way delay of every message between two nodes."},
    {SETTING(RaftSpec, batch_window, "batch_window", TYPE_TIME), .default_text = "50us",
     .help = "A leader sends for a request at once, unless it has sent within this time. Those "
             "that come meanwhile then share one append, and one check that it leads."},
    {SETTING(RaftSpec, read_policy, "read_policy", TYPE_CHOICE), .default_text = "linearizable",
     .choices = READ_POLICIES,
     .help = "The leader answers once a majority confirms that it still leads; or at once while "
             "its `lease` lasts; or the `local` node answers from what it has."},
    {FRONTEND_TIMEOUT_SETTING(RaftSpec)},
    {0},
};

void raft_spec_check(Reader *reader, const TierSpec *tier)
{
    const RaftSpec *spec = raft_spec(tier);
    const Value *source = tier->source;
    const Value *leader = spec->first_leader;
    settings_forbid(reader, source, "placement", "for a raft, whose nodes all hold every key");
    if (layout_is_weighted(&(PlacementLayout){.members = tier->node_list.nodes,
                                              .member_count = tier->node_list.count}))
        reader_fail(reader, value_locate(source, "nodes"),
                    "the nodes of a raft all hold every key and have one vote; remove the weights");
    if (tier->node_list.count > MAX_MEMBERS)
        reader_fail(reader, value_locate(source, "nodes"),
                    "every write of a raft goes to all its %u nodes; use at most %d",
                    tier->node_list.count, MAX_MEMBERS);
    if (spec->election_timeout <= spec->heartbeat)
        reader_fail(
            reader,
            value_locate(source, value_get(source, "heartbeat") ? "heartbeat" : "election_timeout"),
            "'election_timeout' (%s) is not longer than 'heartbeat' (%s), so no leader "
            "would last; make it about 10 times as long",
            unit_format(UNIT_SECONDS, time_seconds(spec->election_timeout)).text,
            unit_format(UNIT_SECONDS, time_seconds(spec->heartbeat)).text);
    if (spec->read_policy == READS_LEASE && !spec->sticky_leader)
        reader_fail(
            reader, value_locate(source, "sticky_leader"),
            "'read_policy: lease' rests on 'sticky_leader'; turn that on, or read 'linearizable'");
    if (leader && node_list_find(&tier->node_list, leader->text) < 0 &&
        g_ascii_strcasecmp(leader->text, "none") != 0)
        reader_fail(reader, leader->at,
                    "'%s' has no node '%s'; use a name of one, a number below %u, or none",
                    tier->name, value_describe(reader->arena, leader), tier->node_list.count);
}
