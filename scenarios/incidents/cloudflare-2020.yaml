# Source: Tom Lianza and Chris Snook, "A Byzantine failure in the real world", Cloudflare, 2020.
# Reported: a faulty switch cut one etcd node off from the leader but not from the third node. It
# kept calling elections, which stopped writes until the switch recovered six minutes later.
# Assumed: every rate and time. Pre-vote is Raft's general remedy, and not taken from the report.
# The story rests on `sticky_leader: false`, a setting that etcd does not have. With etcd's own rule
# the third node ignores the candidate while it hears the leader, and no writes are stopped.
# Here the elections end sooner than they did there, once the third node happens to win one.
name: cloudflare-2020
description: One broken link makes a follower call election after election. Pre-vote stops that.
duration: 80s
replications: 20

workloads:
  writers: {to: etcd, via: [2], rate: 100/s, write_share: 100%, timeout: 500ms}

tiers:
  etcd:
    kind: raft
    nodes: 3
    first_leader: 0
    pre_vote: false
    sticky_leader: false
    network: {uniform: [1ms, 3ms]}

events:
  switch: {at: 10s, partition: etcd, groups: [[0], [1]], for: 60s}

variants:
  no-pre-vote: {}
  pre-vote: {etcd.pre_vote: true}

gates:
  - etcd.elections == 0
  - writers.success@switch > 99.9%
expect_fail: [no-pre-vote]

show: [etcd.leader_changes, etcd.linearizable]
