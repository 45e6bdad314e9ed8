#include "cluster/network.h"

Network network_make(Tier *tier, void (*changed)(Tier *tier))
{
    return (Network){.tier = tier,
                     .clock = &tier_cluster(tier)->clock,
                     .changed = changed,
                     .random = random_stream(tier->component.seed, "network")};
}

Hop network_hop(Network *network, const Delay *delay)
{
    const bool is_constant = delay->kind <= DELAY_CONSTANT;
    return (Hop){delay,
                 is_constant ? clock_lane(network->clock, delay->base, RANK_COMPLETION) : NULL};
}

void network_keep_order(Network *network)
{
    const size_t nodes = network->tier->spec.roster.count;
    network->links = MEMORY_NEW(network->clock->memory, Link, nodes * nodes);
}

void network_split(Network *network, const Partition *partition)
{
    network->partitions =
        memory_reserve(network->clock->memory, network->partitions, &network->partition_capacity,
                       network->partition_count, sizeof *network->partitions);
    network->partitions[network->partition_count++] = partition;
    network->changed(network->tier);
}

void network_heal(Network *network, const Partition *partition)
{
    size_t index = 0;
    while (network->partitions[index] != partition)
        index++;
    network->partitions[index] = network->partitions[--network->partition_count];
    network->changed(network->tier);
}
