#include "estimate/topic.h"
#include "theory/sharding.h"

#include <math.h>

typedef struct RemapInputs {
    uint64_t from;
    uint64_t to;
    double gate;
} RemapInputs;

static const Setting SETTINGS[] = {
    {SETTING(RemapInputs, from, "from", TYPE_COUNT), .traits = SETTING_REQUIRED, .min = 1,
     .max = 1e5, .help = "Nodes before"},
    {SETTING(RemapInputs, to, "to", TYPE_COUNT), .traits = SETTING_REQUIRED, .min = 1, .max = 1e5,
     .help = "Nodes after"},
    {SETTING(RemapInputs, gate, "gate", TYPE_SHARE), .default_text = "25%",
     .help = "The share of keys that may move at once"},
    {0},
};

static bool check(Reader *reader, const Value *given, const void *input)
{
    const RemapInputs *in = input;
    return in->from != in->to ||
           reader_fail(reader, given->at,
                       "--from and --to are equal, so nothing moves; change one");
}

static void calculate(Worksheet *sheet, const void *input)
{
    const RemapInputs *in = input;
    const uint64_t fewer = MIN(in->from, in->to);
    const uint64_t more = MAX(in->from, in->to);
    const double modulo = worksheet_figure(sheet, "modulo", UNIT_SHARE, modulo_remap(fewer, more),
                                           "of keys move: 1 - gcd(%s, %s) ÷ %s", AS_COUNT(fewer),
                                           AS_COUNT(more), AS_COUNT(more));
    const double ring =
        worksheet_figure(sheet, "ring", UNIT_SHARE, ring_remap(fewer, more), "on average: %s ÷ %s",
                         AS_COUNT(more - fewer), AS_COUNT(more));
    sheet->step = STEP_CHECK;
    worksheet_say(sheet, "No scheme that stays even can move fewer than the ring, as that is the "
                         "share of the nodes that come or go.");
    sheet->step = STEP_COMPARE;
    const double step =
        worksheet_figure(sheet, "ring_by_one", UNIT_SHARE, ring_remap(fewer, fewer + 1),
                         "the largest step of one node, against a gate of %s", AS_SHARE(in->gate));
    sheet->step = STEP_DECIDE;
    if (is_within(modulo, in->gate))
        worksheet_say(sheet, "Either scheme keeps within the gate for this change.");
    else if (is_within(ring, in->gate))
        worksheet_say(sheet, "Use a ring: it moves %s, within the gate, and modulo moves %s.",
                      AS_SHARE(ring), AS_SHARE(modulo));
    else if (is_within(step, in->gate))
        worksheet_say(sheet, "Use a ring, and change one node at a time.");
    else
        worksheet_say(sheet, "Even one node moves too many keys. Copy them before the switch, or "
                             "change the node's weight in steps.");
}

static void write_draft(ScenarioDraft *draft, const void *input)
{
    enum { KEYS = 200000, VNODES = 256 };
    const RemapInputs *in = input;
    const uint64_t fewer = MIN(in->from, in->to);
    const uint64_t more = MAX(in->from, in->to);
    const double ring = ring_remap(fewer, more);
    draft_require(draft, more <= 10000, "it has too many nodes; use up to 10,000");
    draft_timing(draft, 1, 20);
    draft_line(draft, "workloads:\n  readers: {to: db, rate: 1000/s, keys: {count: %d}}", KEYS);
    draft_line(draft, "tiers:\n  db: {kind: store, nodes: %.0f}", (double)fewer);
    if (in->to < in->from)
        draft_line(draft,
                   "# The keys that move when nodes leave are those that moved when they joined.");
    draft_line(draft, "events:\n  grow: {at: 500ms, join: db, count: %.0f}",
               (double)(more - fewer));
    /* The key count is not a multiple of the pattern's period, so up to `fewer` more keys may stay
     * in place than the formula says. */
    draft_variant(draft, "modulo", "db.placement: modulo");
    draft_band(draft, (GateBand){"db.remap_fraction", UNIT_SHARE, modulo_remap(fewer, more), 0,
                                 (double)fewer / KEYS});
    draft_variant(draft, "ring", "db.placement: {scheme: ring, vnodes: %d}", VNODES);
    draft_band(draft,
               (GateBand){"db.remap_fraction", UNIT_SHARE, ring,
                          sqrt(ring * (1 - ring) * (1.0 / KEYS + 1 / ((double)more * VNODES))), 0});
    draft_line(draft, "\nshow: [db.remap_needless]");
}

const Topic TOPIC_REMAP = {
    .name = "remap",
    .summary = "How many keys move when nodes join or leave.",
    .example = "--from 4 --to 5",
    .settings = SETTINGS,
    .input_size = sizeof(RemapInputs),
    .check = check,
    .calculate = calculate,
    .draft = write_draft,
};
