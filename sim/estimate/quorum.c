#include "estimate/topic.h"
#include "theory/quorums.h"

#include <math.h>

enum { MAX_REPLICAS = 31 };

typedef struct QuorumInputs {
    uint64_t n;
    uint64_t r;
    uint64_t w;
    double availability;
    double gate;
} QuorumInputs;

static const Setting SETTINGS[] = {
    {SETTING(QuorumInputs, n, "n", TYPE_COUNT), .default_text = "3", .min = 1, .max = MAX_REPLICAS,
     .help = "Replicas of each key"},
    {SETTING(QuorumInputs, r, "r", TYPE_COUNT), .min = 1,
     .help = "Those that a read waits for (a majority)"},
    {SETTING(QuorumInputs, w, "w", TYPE_COUNT), .min = 1,
     .help = "Those that a write waits for (a majority)"},
    {SETTING(QuorumInputs, availability, "availability", TYPE_SHARE), .default_text = "99%",
     .help = "Of one node"},
    {SETTING(QuorumInputs, gate, "gate", TYPE_SHARE), .default_text = "99.9%",
     .help = "What reads and writes both need"},
    {0},
};

typedef struct QuorumSizes {
    unsigned n;
    unsigned r;
    unsigned w;
} QuorumSizes;

static QuorumSizes sizes_of(const QuorumInputs *in)
{
    const unsigned n = (unsigned)in->n;
    return (QuorumSizes){n, in->r > 0 ? (unsigned)in->r : quorum_majority(n),
                         in->w > 0 ? (unsigned)in->w : quorum_majority(n)};
}

static bool check(Reader *reader, const Value *given, const void *input)
{
    const QuorumInputs *in = input;
    return MAX(in->r, in->w) <= in->n ||
           reader_fail(reader, given->at,
                       "--r and --w cannot be more than --n, which is %u; raise it",
                       (unsigned)in->n);
}

static bool meets_gate(const QuorumInputs *in, unsigned n, unsigned needed)
{
    return is_within(quorum_unavailability(n, needed, in->availability), 1 - in->gate + 1e-16);
}

static void decide(Worksheet *sheet, const QuorumInputs *in, QuorumSizes sizes)
{
    sheet->step = STEP_DECIDE;
    const bool overlaps = quorums_overlap(sizes.n, sizes.r, sizes.w);
    const bool is_available = meets_gate(in, sizes.n, MAX(sizes.r, sizes.w));
    /* With majority quorums, an even N tolerates no more failures than N - 1 does. */
    const unsigned odd = sizes.n - 1;
    if (overlaps && is_available && sizes.n % 2 == 0 &&
        MAX(sizes.r, sizes.w) == quorum_majority(sizes.n)) {
        worksheet_say(
            sheet,
            "This meets the gate, but use N = %u with R = W = %u instead: it bears as many "
            "failures with one node fewer, and its writes and reads are available %s of the time.",
            odd, quorum_majority(odd),
            AS_SHARE(quorum_availability(odd, quorum_majority(odd), in->availability)));
        return;
    }
    if (overlaps && is_available) {
        worksheet_say(sheet,
                      "Keep N = %u, R = %u, W = %u: reads see every acknowledged write, and "
                      "both meet the gate.",
                      sizes.n, sizes.r, sizes.w);
        return;
    }
    worksheet_say(sheet, "%s",
                  is_available
                      ? "This meets the gate, but will do only if stale reads are acceptable."
                      : "This does not meet the gate.");
    unsigned n = sizes.n;
    while (n <= MAX_REPLICAS && !meets_gate(in, n, quorum_majority(n)))
        n++;
    if (n <= MAX_REPLICAS)
        worksheet_say(sheet, "N = %u with R = W = %u meets it, and sees every acknowledged write.",
                      n, quorum_majority(n));
    else
        worksheet_say(sheet,
                      "No majority of up to %d replicas meets it; the nodes must be more reliable.",
                      MAX_REPLICAS);
}

static void calculate(Worksheet *sheet, const void *input)
{
    const QuorumInputs *in = input;
    const QuorumSizes sizes = sizes_of(in);
    const unsigned n = sizes.n;
    worksheet_figure(sheet, "overlap", UNIT_COUNT, fmax((double)(sizes.r + sizes.w) - n, 0),
                     "R + W - N = %u + %u - %u replicas that a read shares with a write", sizes.r,
                     sizes.w, n);
    worksheet_figure(sheet, "read_failures", UNIT_COUNT, n - sizes.r, "N - R nodes may be down");
    worksheet_figure(sheet, "write_failures", UNIT_COUNT, n - sizes.w, "N - W nodes may be down");
    sheet->step = STEP_CHECK;
    worksheet_figure(sheet, "miss_chance", UNIT_SHARE, quorum_miss_chance(n, sizes.r, sizes.w),
                     "at most, that a read misses the last acknowledged write");
    worksheet_say(sheet,
                  "Nodes are taken to fail independently. An overlap needs strict quorums, and "
                  "is not by itself linearizable.");
    sheet->step = STEP_COMPARE;
    worksheet_figure(sheet, "read_availability", UNIT_SHARE,
                     quorum_availability(n, sizes.r, in->availability), "%u of %u up, at %s each",
                     sizes.r, n, AS_SHARE(in->availability));
    worksheet_figure(sheet, "write_availability", UNIT_SHARE,
                     quorum_availability(n, sizes.w, in->availability),
                     "%u of %u up, against a gate of %s", sizes.w, n, AS_SHARE(in->gate));
    decide(sheet, in, sizes);
}

/* Crashes the last `down` nodes, because requests enter at the first node. */
static void draft_outage(ScenarioDraft *draft, QuorumSizes sizes, unsigned down)
{
    g_autofree char *name = g_strdup_printf("%u-down", down);
    g_autoptr(GString) crashes = g_string_new(NULL);
    for (unsigned node = sizes.n - down; node < sizes.n; node++)
        g_string_append_printf(crashes, "down-%u: {at: 0s, crash: db/%u}\n", node, node);
    draft_variant(draft, name, "%s", crashes->str);
    draft_line(draft, "      - readers.success == %s", sizes.n - down >= sizes.r ? "100%" : "0%");
    draft_line(draft, "      - writers.success == %s", sizes.n - down >= sizes.w ? "100%" : "0%");
    if (down == 0)
        draft_line(draft, "      - readers.stale_reads <= %.6g%%",
                   100 * quorum_miss_chance(sizes.n, sizes.r, sizes.w));
}

static void write_draft(ScenarioDraft *draft, const void *input)
{
    const QuorumSizes sizes = sizes_of(input);
    draft_timing(draft, 10, 5);
    draft_line(draft, "workloads:\n"
                      "  readers: {to: db, via: [0], rate: 500/s, keys: {count: 1}, timeout: 1s}\n"
                      "  writers: {to: db, via: [0], rate: 100/s, keys: {count: 1}, write_share: "
                      "100%%, timeout: 1s}");
    draft_line(
        draft,
        "tiers:\n  db: {kind: quorum, nodes: %u, n: %u, r: %u, w: %u, network: {exponential: 2ms}}",
        sizes.n, sizes.n, sizes.r, sizes.w);
    /* One variant has no node down. The others lie on both sides of the counts at which reads and
     * writes stop. */
    for (unsigned down = 0; down <= sizes.n; down++) {
        const unsigned up = sizes.n - down;
        if (down == 0 || up == sizes.r || up + 1 == sizes.r || up == sizes.w || up + 1 == sizes.w)
            draft_outage(draft, sizes, down);
    }
    draft_line(draft, "\nshow: [readers.stale_reads]");
}

const Topic TOPIC_QUORUM = {
    .name = "quorum",
    .summary = "What N, R and W give in freshness and availability.",
    .example = "--n 3 --r 2 --w 2 --availability 99% --gate 99.99%",
    .settings = SETTINGS,
    .input_size = sizeof(QuorumInputs),
    .check = check,
    .calculate = calculate,
    .draft = write_draft,
};
