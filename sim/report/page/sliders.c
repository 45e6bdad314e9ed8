#include "report/page/sliders.h"

#include "report/page/html.h"
#include "report/phrases.h"

/* A result takes about 15 bytes of the page. */
enum { MAX_RESULTS = 30000, MAX_VARIANTS = 24, PLACES_AT_ONCE = 1000 };

/* It offers `count` of an axis's values, spread evenly over them. */
typedef struct Slider {
    const AxisRecord *axis;
    size_t count;
    int *stops; /* for each of the axis's values, its place on the slider, or -1 */
} Slider;

typedef struct Explorer {
    const SweepView *view;
    const char *const *gates;
    const char *const *variants;
    size_t variant_count;
    Slider *sliders; /* one for each axis */
} Explorer;

/* Takes values from the longest sliders until the points that are left fit in the page. */
static void limit_sliders(const Explorer *explorer)
{
    const SweepView *view = explorer->view;
    const size_t rows = 1 + g_strv_length((char **)explorer->gates) + view->metric_count;
    Slider *const end = explorer->sliders + view->axis_count;
    for (;;) {
        size_t points = explorer->variant_count;
        Slider *longest = explorer->sliders;
        for (Slider *slider = explorer->sliders; slider < end; slider++) {
            points *= slider->count;
            if (slider->count > longest->count)
                longest = slider;
        }
        if (MIN(points, view->counts.variants) * rows <= MAX_RESULTS || longest->count == 1)
            return;
        longest->count--;
    }
}

static int by_number(gconstpointer a, gconstpointer b, gpointer numbers)
{
    const double first = ((const double *)numbers)[*(const size_t *)a];
    const double second = ((const double *)numbers)[*(const size_t *)b];
    return (first > second) - (first < second);
}

/* Returns their labels. Quantities rise from left to right, and text keeps the scenario's order. */
static json_t *choose_stops(Arena *arena, Slider *slider)
{
    const AxisRecord *axis = slider->axis;
    g_autofree size_t *order = g_new0(size_t, axis->count);
    slider->stops = ARENA_NEW(arena, int, axis->count);
    for (size_t i = 0; i < axis->count; i++) {
        order[i] = i;
        slider->stops[i] = -1;
    }
    if (axis->numbers)
        g_qsort_with_data(order, (int)axis->count, sizeof *order, by_number,
                          (gpointer)axis->numbers);
    json_t *labels = json_array();
    for (size_t stop = 0; stop < slider->count; stop++) {
        const size_t position = order[stop * (axis->count - 1) / MAX(slider->count - 1, 1)];
        slider->stops[position] = (int)stop;
        json_array_append_new(labels, json_string(axis->labels[position]));
    }
    return labels;
}

/* "VARIANT,STOP,STOP", all as indexes; NULL if the sliders do not reach the place. */
static char *key_of(const Explorer *explorer, const PlaceRecord *place)
{
    size_t variant = 0;
    while (variant < explorer->variant_count &&
           !g_str_equal(explorer->variants[variant], place->family))
        variant++;
    if (variant == explorer->variant_count)
        return NULL;
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%zu", variant);
    for (size_t i = 0; i < explorer->view->axis_count; i++) {
        const Slider *slider = &explorer->sliders[i];
        const int stop = slider->stops[axis_position(slider->axis, place->combination)];
        if (stop < 0)
            return NULL;
        g_string_append_printf(key, ",%d", stop);
    }
    return g_strdup(key->str);
}

static const char *gate_verdict(const VariantRecord *variant, const char *text)
{
    for (const GateRecord *gate = variant->gates; gate < variant->gates + variant->gate_count;
         gate++)
        if (g_str_equal(gate->text, text) && gate->verdict != VERDICT_NONE)
            return verdict_name(gate->verdict);
    return "-";
}

/* A text for each row of a variant's card. */
static json_t *read_results(const Explorer *explorer, const PlaceRecord *place)
{
    const SweepView *view = explorer->view;
    g_autoptr(Arena) arena = arena_create();
    const RunRecord *run = results_read_run_slice(view->results, arena, view->run->id,
                                                  place->variant.id, place->variant.id);
    const VariantRecord *variant = run && run->variant_count > 0 ? run->variants : &place->variant;
    json_t *texts = json_pack("[s]", phrase_verdict(variant));
    for (const char *const *gate = explorer->gates; *gate; gate++)
        json_array_append_new(texts, json_string(gate_verdict(variant, *gate)));
    for (size_t i = 0; i < view->metric_count; i++) {
        const MetricRecord *metric =
            results_read_metric(view->results, arena, variant, view->metrics[i]);
        json_array_append_new(texts, json_string(phrase_estimate(arena, metric)));
    }
    return texts;
}

static json_t *read_points(const Explorer *explorer)
{
    const SweepView *view = explorer->view;
    READ_AT_ONCE(view->results);
    json_t *points = json_object();
    size_t count = PLACES_AT_ONCE;
    for (int64_t after = 0; count == PLACES_AT_ONCE;) {
        g_autoptr(Arena) arena = arena_create();
        const PlaceRecord *places =
            results_read_places(view->results, arena, view->run->id, after, PLACES_AT_ONCE, &count);
        for (size_t i = 0; i < count; i++) {
            g_autofree char *key = key_of(explorer, &places[i]);
            if (key)
                json_object_set_new(points, key, read_results(explorer, &places[i]));
            after = places[i].variant.id;
        }
    }
    return points;
}

static void append_card_row(GString *html, const Glossary *glossary, const char *label)
{
    g_string_append(html, "<div><dt>");
    glossary_append_text(html, glossary, label);
    g_string_append(html, "</dt><dd></dd></div>");
}

static void append_card(GString *html, const Explorer *explorer, const char *variant,
                        const Glossary *glossary)
{
    const SweepView *view = explorer->view;
    html_append(html, "<dl class=\"card\"><div class=\"strong\"><dt>%s</dt><dd></dd></div>",
                view->names_families ? variant : "Verdict");
    for (const char *const *gate = explorer->gates; *gate; gate++)
        append_card_row(html, glossary, *gate);
    for (size_t i = 0; i < view->metric_count; i++)
        append_card_row(html, glossary, view->metrics[i]);
    g_string_append(html, "</dl>\n");
}

void sliders_append(GString *html, const SweepView *view, const char *const *gates,
                    const Glossary *glossary)
{
    Explorer explorer = {view, gates, .sliders = ARENA_NEW(view->arena, Slider, view->axis_count)};
    explorer.variants =
        results_read_families(view->results, view->arena, view->run->id, &explorer.variant_count);
    explorer.variant_count = MIN(explorer.variant_count, MAX_VARIANTS);
    for (size_t i = 0; i < view->axis_count; i++)
        explorer.sliders[i] = (Slider){.axis = &view->axes[i], .count = view->axes[i].count};
    limit_sliders(&explorer);

    g_string_append(html, "<section id=\"explorer\" hidden>\n<h2>Try the values</h2>\n"
                          "<form id=\"sliders\" autocomplete=\"off\">\n");
    json_t *labels = json_array();
    for (size_t i = 0; i < view->axis_count; i++) {
        Slider *slider = &explorer.sliders[i];
        json_array_append_new(labels, choose_stops(view->arena, slider));
        html_append(html,
                    "<label>%s <input type=\"range\" max=\"%zu\" value=\"0\"> "
                    "<output></output></label>\n",
                    slider->axis->path, slider->count - 1);
    }
    g_string_append(html, "</form>\n<div class=\"cards\" aria-live=\"polite\">\n");
    for (size_t i = 0; i < explorer.variant_count; i++)
        append_card(html, &explorer, explorer.variants[i], glossary);

    json_t *points = read_points(&explorer);
    g_string_append(html, "</div>\n<p class=\"faint\">The sliders stop only at values that were "
                          "simulated.");
    if (json_object_size(points) < view->counts.variants)
        html_append(html,
                    " They reach %zu of the %zu points. <code>herdsim compare</code> prints them "
                    "all.",
                    json_object_size(points), view->counts.variants);
    g_string_append(html, "</p>\n</section>\n");
    html_append_json(html, "sweep", json_pack("{so so}", "labels", labels, "points", points));
}
