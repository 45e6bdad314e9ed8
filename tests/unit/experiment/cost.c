#include "experiment/cost.h"
#include "model/simulate.h"
#include "support/trial.h"

Test(cost, an_idle_raft_needs_force_for_its_heartbeats)
{
    g_autoptr(Reader) reader = reader_create();
    const Cost cost = cost_from_first_points(READ(reader, "duration: 1000d\nreplications: 2\n"
                                                          "workloads: {w: {to: db, rate: 1/day}}\n"
                                                          "tiers: {db: {kind: raft, nodes: 40}}"));
    cr_expect_float_eq(cost.heartbeats, (40 + 2 * 39) * 10 * 86400e3 * 2, 1);
    cr_expect(!cost_check(cost, false, NULL));
    cr_expect(cost_check(cost, true, NULL));
}

Test(cost, outgrowing_the_machine_is_not_an_overload)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario =
        READ(reader, "duration: 1m\nreplications: 1\nlimits: {memory: 16MiB}\n"
                     "workloads: {w: {to: db, rate: 100k/s}}\n"
                     "tiers: {db: {kind: store, workers: 1, service_time: 1s}}");
    const Model *model = &scenario->variants[0].model;
    g_autoptr(Replication) small = simulate(model, 1, (Controls){.machine_memory = 8 << 20});
    g_autoptr(Replication) large = simulate(model, 1, (Controls){.machine_memory = 32 << 20});
    cr_expect_eq(small->halt, HALT_NO_MEMORY);
    cr_expect_eq(large->halt, HALT_MEMORY_LIMIT);
}
