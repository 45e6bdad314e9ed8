#include "cli/place/print.h"

#include "base/words.h"
#include "report/format/json.h"
#include "report/format/prose.h"

#include <math.h>

enum { MAX_FLOWS_SHOWN = 20 };

void place_print_owners(const PlaceQuery *query, PlacementCensus *const *censuses,
                        const KeyText *keys, size_t count, bool to_terminal)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *raw = to_terminal ? g_strndup(keys[i].bytes, keys[i].length) : NULL;
        g_autofree char *printable = raw ? words_printable(raw) : NULL;
        if (printable)
            fputs_unlocked(printable, stdout);
        else
            fwrite_unlocked(keys[i].bytes, 1, keys[i].length, stdout);
        for (size_t c = 0; c < query->scheme_count; c++) {
            for (size_t side = 0; side < query->plan.side_count; side++) {
                fputc_unlocked('\t', stdout);
                fputs_unlocked(query->plan.nodes[censuses[c]->owners[side][i]].name, stdout);
            }
        }
        fputc_unlocked('\n', stdout);
    }
}

static void add_share(Sheet *sheet, const PlacementCensus *census, uint64_t keys)
{
    sheet_quantity(sheet, UNIT_SHARE, (double)keys / (double)census->keys);
}

static Sheet *scheme_sheet(const PlaceQuery *query, PlacementCensus *const *censuses)
{
    const bool changes = query->plan.side_count == SIDES;
    Sheet *sheet = sheet_create((const char *const[]){
        "scheme", "imbalance", "spread", "hottest_share", changes ? "imbalance_after" : NULL,
        "remap_fraction", "remap_needless", NULL});
    for (size_t i = 0; i < query->scheme_count; i++) {
        const PlacementCensus *census = censuses[i];
        const Evenness evenness = census_evenness(census, SIDE_BEFORE);
        sheet_row(sheet);
        sheet_text(sheet, "%s", query->schemes[i].label);
        sheet_quantity(sheet, UNIT_FACTOR, evenness.imbalance);
        sheet_quantity(sheet, UNIT_SHARE, evenness.spread);
        sheet_quantity(sheet, UNIT_SHARE, evenness.hottest_share);
        if (!changes)
            continue;
        sheet_quantity(sheet, UNIT_FACTOR, census_evenness(census, SIDE_AFTER).imbalance);
        add_share(sheet, census, census->moved);
        add_share(sheet, census, census->needless);
    }
    return sheet;
}

static Sheet *node_sheet(const PlacementCensus *census)
{
    const CensusPlan *plan = census->plan;
    Sheet *sheet = sheet_create((const char *const[]){
        "node", "keys", "share", "load", plan->side_count == SIDES ? "keys_after" : NULL,
        "share_after", "load_after", NULL});
    for (uint32_t node = 0; node < plan->node_count; node++) {
        sheet_row(sheet);
        sheet_text(sheet, "%s", plan->nodes[node].name);
        for (CensusSide side = 0; side < plan->side_count; side++) {
            sheet_quantity(sheet, UNIT_COUNT, (double)census->counts[side][node]);
            add_share(sheet, census, census->counts[side][node]);
            sheet_quantity(sheet, UNIT_FACTOR, census_load(census, side, node));
        }
    }
    return sheet;
}

static gint by_size(gconstpointer a, gconstpointer b)
{
    const uint64_t first = ((const KeyFlow *)a)->keys;
    const uint64_t second = ((const KeyFlow *)b)->keys;
    return (first < second) - (first > second);
}

/* The largest first. */
static Sheet *flow_sheet(const PlacementCensus *census, guint max)
{
    g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(KeyFlow));
    for (RecordId id = NO_RECORD; (id = key_table_next(&census->flows, id)) != NO_RECORD;)
        g_array_append_vals(flows, key_table_at(&census->flows, id), 1);
    g_array_sort(flows, by_size);
    Sheet *sheet = sheet_create((const char *const[]){"from", "to", "keys", "share", NULL});
    for (guint i = 0; i < MIN(flows->len, max); i++) {
        const KeyFlow *flow = &g_array_index(flows, KeyFlow, i);
        sheet_row(sheet);
        sheet_text(sheet, "%s", census->plan->nodes[flow->record.key].name);
        sheet_text(sheet, "%s", census->plan->nodes[flow->record.holder].name);
        sheet_quantity(sheet, UNIT_COUNT, (double)flow->keys);
        add_share(sheet, census, flow->keys);
    }
    return sheet;
}

static void print_json(const PlaceQuery *query, PlacementCensus *const *censuses,
                       const char *source)
{
    g_autoptr(Sheet) summary = scheme_sheet(query, censuses);
    json_t *schemes = sheet_as_json(summary);
    for (size_t i = 0; i < query->scheme_count; i++) {
        g_autoptr(Sheet) nodes = node_sheet(censuses[i]);
        g_autoptr(Sheet) flows = flow_sheet(censuses[i], G_MAXUINT);
        json_object_set_new(json_array_get(schemes, i), "nodes", sheet_as_json(nodes));
        if (query->plan.side_count == SIDES)
            json_object_set_new(json_array_get(schemes, i), "moves", sheet_as_json(flows));
    }
    json_print(json_pack("{sI sb so}", "keys", (json_int_t)censuses[0]->keys, "synthetic", !source,
                         "schemes", schemes),
               stdout);
}

static void print_after_gap(Sheet *sheet, Format format)
{
    putchar('\n');
    sheet_print(sheet, format, stdout);
    sheet_destroy(sheet);
}

static void print_flows(const PlacementCensus *census, Format format)
{
    print_after_gap(flow_sheet(census, MAX_FLOWS_SHOWN), format);
    if (census->flows.count > MAX_FLOWS_SHOWN)
        prose_print(format, stdout, "These are the largest moves; --format json has the rest.");
}

static void print_remarks(const PlaceQuery *query, const PlacementCensus *census, Format format)
{
    const PlacementLayout *layout = &query->plan.layouts[SIDE_BEFORE];
    const double noise = sqrt((layout->member_count - 1.0) / (double)census->keys);
    g_autofree char *text = g_strdup_printf(
        "A node's load is its keys ÷ what its weight calls for, and imbalance is the highest load. "
        "With this many keys, chance alone would give equal nodes a spread of about %s. "
        "Random points, as on a ring, are one draw of many; try another --seed.",
        unit_format(UNIT_SHARE, noise).text);
    putchar('\n');
    prose_print(format, stdout, text);
}

void place_print_summary(const PlaceQuery *query, PlacementCensus *const *censuses,
                         const char *source, Format format)
{
    const bool is_one = query->scheme_count == 1;
    if (format == FORMAT_JSON) {
        print_json(query, censuses, source);
        return;
    }
    if (format == FORMAT_CSV) {
        g_autoptr(Sheet) sheet = is_one ? node_sheet(censuses[0]) : scheme_sheet(query, censuses);
        sheet_print(sheet, format, stdout);
        return;
    }
    g_autofree char *title =
        g_strdup_printf("%s %s%s", unit_format(UNIT_COUNT, (double)censuses[0]->keys).text,
                        source ? "keys from " : "synthetic keys", source ? source : "");
    prose_print(format, stdout, title);
    if (is_one)
        print_after_gap(node_sheet(censuses[0]), format);
    if (is_one && censuses[0]->moved > 0)
        print_flows(censuses[0], format);
    print_after_gap(scheme_sheet(query, censuses), format);
    print_remarks(query, censuses[0], format);
}
