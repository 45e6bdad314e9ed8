#include "cluster/shortcut.h"

#include "cluster/visit.h"

void shortcuts_allow(Tier *tier)
{
    bool is_usual = tier->bookings || (tier->is_unobserved && tier->entrance.call == visit_enter);
    for (uint32_t node = 0; is_usual && node < tier->spec.node_list.count; node++)
        is_usual = tier_node_is_up(tier, node);
    tier->answer = is_usual && !tier->outgoing ? tier->kind->answer : NULL;
    tier->patience = calls_patience(&tier->spec.calls);
}
