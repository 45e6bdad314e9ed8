#include "engine/time.h"
#include "estimate/topic.h"
#include "theory/sharding.h"

#include <math.h>

typedef struct StorageInputs {
    double writes;
    double reads;
    uint64_t size;
    Time retention;
    uint64_t replicas;
    double peak;
    uint64_t gate;
    uint64_t link;
    double headroom;
} StorageInputs;

static const Setting SETTINGS[] = {
    {SETTING(StorageInputs, writes, "writes", TYPE_RATE), REQUIRED_POSITIVE,
     .help = "New items, on average"},
    {SETTING(StorageInputs, reads, "reads", TYPE_RATE), .default_text = "0/s",
     .help = "Reads, on average"},
    {SETTING(StorageInputs, size, "size", TYPE_BYTES), .traits = SETTING_REQUIRED, .min = 1,
     .help = "Of one item"},
    {SETTING(StorageInputs, retention, "retention", TYPE_TIME), REQUIRED_POSITIVE,
     .help = "How long items are kept"},
    {SETTING(StorageInputs, replicas, "replicas", TYPE_COUNT), .default_text = "3", .min = 1,
     .help = "Copies of each"},
    {SETTING_PEAK(StorageInputs)},
    {SETTING(StorageInputs, gate, "gate", TYPE_BYTES), .traits = SETTING_REQUIRED, .min = 1,
     .help = "What one node can hold"},
    {SETTING(StorageInputs, link, "link", TYPE_BYTES), .default_text = "125MB", .min = 1,
     .help = "What one node can move in a second, each way"},
    {SETTING_HEADROOM(StorageInputs)},
    {0},
};

static void calculate(Worksheet *sheet, const void *input)
{
    const StorageInputs *in = input;
    const double size = (double)in->size;
    const double copies = (double)in->replicas;
    const double kept = time_seconds(in->retention);
    const double items = worksheet_figure(sheet, "items", UNIT_COUNT, in->writes * kept, "%s × %s",
                                          AS_RATE(in->writes), AS_TIME(kept));
    const double stored =
        worksheet_figure(sheet, "stored", UNIT_BYTES, items * size * copies, "%s × %s × %s copies",
                         AS_COUNT(items), AS_BYTES(size), AS_COUNT(copies));
    const double inflow =
        worksheet_figure(sheet, "bandwidth_in", UNIT_BYTES, in->writes * in->peak * size * copies,
                         "a second: %s at the peak × %s × %s copies",
                         AS_RATE(in->writes * in->peak), AS_BYTES(size), AS_COUNT(copies));
    const double outflow = worksheet_figure(
        sheet, "bandwidth_out", UNIT_BYTES, in->reads * in->peak * size,
        "a second: %s at the peak × %s", AS_RATE(in->reads * in->peak), AS_BYTES(size));
    sheet->step = STEP_CHECK;
    worksheet_figure(sheet, "daily_growth", UNIT_BYTES, in->writes * 86400 * size, "before copies");
    worksheet_say(sheet,
                  "This leaves out indexes, logs and compression. Refilling one full node over "
                  "its link would take %s.",
                  AS_TIME((double)in->gate / (double)in->link));

    sheet->step = STEP_COMPARE;
    const double used = 1 - in->headroom;
    const double for_space = worksheet_figure(
        sheet, "nodes_for_space", UNIT_COUNT, nodes_needed(stored, (double)in->gate * used),
        "%s a node, keeping %s free", AS_BYTES(in->gate), AS_SHARE(in->headroom));
    const double for_traffic = worksheet_figure(
        sheet, "nodes_for_bandwidth", UNIT_COUNT,
        nodes_needed(fmax(inflow, outflow), (double)in->link * used),
        "%s a second a node, keeping %s free", AS_BYTES(in->link), AS_SHARE(in->headroom));

    sheet->step = STEP_DECIDE;
    const double nodes = fmax(fmax(for_space, for_traffic), copies);
    worksheet_say(sheet, "Run %s node%s, as %s.", AS_COUNT(nodes), nodes == 1 ? "" : "s",
                  nodes == for_space     ? "space requires"
                  : nodes == for_traffic ? "bandwidth requires"
                                         : "each copy needs its own");
}

const Topic TOPIC_STORAGE = {
    .name = "storage",
    .summary = "The space and bandwidth that data needs.",
    .example = "--writes 10M/day --size 2KiB --retention 1825d --reads 5000/s --gate 4TiB",
    .settings = SETTINGS,
    .input_size = sizeof(StorageInputs),
    .calculate = calculate,
};
