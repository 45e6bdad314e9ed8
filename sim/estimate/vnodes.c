#include "estimate/topic.h"
#include "theory/sharding.h"

#include <math.h>

enum { MAX_VNODES = 16384 };
static const double TAIL_PROBABILITY = 0.05;

typedef struct VnodesInputs {
    uint64_t nodes;
    uint64_t vnodes;
    double gate;
} VnodesInputs;

static const Setting SETTINGS[] = {
    {SETTING(VnodesInputs, nodes, "nodes", TYPE_COUNT), .traits = SETTING_REQUIRED, .min = 2,
     .max = 1e5, .help = "How many are on the ring"},
    {SETTING(VnodesInputs, vnodes, "vnodes", TYPE_COUNT), .default_text = "256", .min = 1,
     .max = MAX_VNODES, .help = "Random points for each"},
    {SETTING(VnodesInputs, gate, "gate", TYPE_FACTOR), .default_text = "1.2x", .min = 1,
     .help = "The most for the busiest node, over the mean"},
    {0},
};

static void calculate(Worksheet *sheet, const void *input)
{
    const VnodesInputs *in = input;
    const double nodes = (double)in->nodes;
    const double vnodes = (double)in->vnodes;
    worksheet_figure(sheet, "spread", UNIT_SHARE, ring_spread(nodes, vnodes),
                     "σ ÷ μ, a little under 1 ÷ √%s", AS_COUNT(vnodes));
    const double imbalance =
        worksheet_figure(sheet, "imbalance", UNIT_FACTOR, ring_imbalance(nodes, vnodes),
                         "the busiest of %s nodes ÷ the mean, on an average ring", AS_COUNT(nodes));
    sheet->step = STEP_CHECK;
    worksheet_figure(sheet, "usable_capacity", UNIT_SHARE, 1 / imbalance,
                     "how full the tier is when that node saturates");
    worksheet_say(sheet,
                  "Keys are taken to be equally popular. No count of points cures a hot one.");
    sheet->step = STEP_COMPARE;
    const double unlucky =
        worksheet_figure(sheet, "unlucky_imbalance", UNIT_FACTOR,
                         ring_unlucky_imbalance(nodes, vnodes, TAIL_PROBABILITY),
                         "one ring in 20 is worse, against a gate of %s", AS_FACTOR(in->gate));
    unsigned needed = 1;
    while (needed <= MAX_VNODES &&
           ring_unlucky_imbalance(nodes, needed, TAIL_PROBABILITY) > in->gate)
        needed *= 2;
    if (needed <= MAX_VNODES)
        worksheet_figure(sheet, "vnodes_needed", UNIT_COUNT, needed,
                         "the first power of two within it");
    sheet->step = STEP_DECIDE;
    if (unlucky <= in->gate)
        worksheet_say(sheet, "Keep %s a node: 19 rings in 20 are within the gate.",
                      AS_COUNT(vnodes));
    else if (needed <= MAX_VNODES)
        worksheet_say(sheet, "Use %s points a node, for 19 rings in 20 to be within the gate.",
                      AS_COUNT(needed));
    else
        worksheet_say(sheet,
                      "Random points will not be even enough. Use jump, maglev or rendezvous "
                      "hashing, or assign the tokens.");
}

static void write_draft(ScenarioDraft *draft, const void *input)
{
    const VnodesInputs *in = input;
    const double nodes = (double)in->nodes;
    const double vnodes = (double)in->vnodes;
    const double each = fmax(20 * vnodes, 500);
    /* A finite number of requests per node adds sampling noise, which looks like a ring with fewer
     * points. */
    const double apparent = 1 / (1 / vnodes + 1 / each);
    const double imbalance = ring_imbalance(nodes, vnodes);
    draft_require(draft, nodes * each <= 1e7, "the ring is too large; use fewer nodes or points");
    draft_timing(draft, 1, (unsigned)CLAMP(1e7 / (nodes * each), 20, 200));
    draft_line(draft, "workloads:\n  readers: {to: db, rate: %.0f/s, keys: {count: 1G}}",
               nodes * each);
    draft_line(draft,
               "tiers:\n  db: {kind: store, nodes: %.0f, placement: {scheme: ring, vnodes: %.0f}}",
               nodes, vnodes);
    draft_variant(draft, "ring", "%s", "");
    draft_band(draft, (GateBand){"db.imbalance", UNIT_FACTOR, imbalance,
                                 0.6 / sqrt(apparent) + 0.7 / apparent,
                                 ring_imbalance(nodes, apparent) - imbalance});
    draft_line(draft, "\nshow: [db.spread, db.usable_capacity]");
}

const Topic TOPIC_VNODES = {
    .name = "vnodes",
    .summary = "How uneven a ring is, and how many points it needs.",
    .example = "--nodes 10 --vnodes 256 --gate 1.1x",
    .settings = SETTINGS,
    .input_size = sizeof(VnodesInputs),
    .calculate = calculate,
    .draft = write_draft,
};
