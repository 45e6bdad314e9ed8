#include "report/page/diagram.h"

#include "report/format/text.h"
#include "report/page/html.h"
#include "report/phrases.h"

enum {
    BOX_WIDTH = 150,
    BOX_HEIGHT = 66,
    PITCH_X = 190,
    PITCH_Y = 80,
    LETTERS = 21,
    MAX_DIAGRAMS = 4
};

typedef struct BoxPosition {
    int x;
    int y;
} BoxPosition;

/* An edge, as the indexes of its ends among the variant's components. */
typedef struct Arrow {
    size_t from;
    size_t to;
} Arrow;

/* In the order of their callers. */
static GArray *list_arrows(const Column *column)
{
    const VariantRecord *variant = column->variant;
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(Arrow));
    for (size_t i = 0; i < variant->component_count; i++) {
        for (const EdgeRecord *edge = variant->edges; edge < variant->edges + variant->edge_count;
             edge++) {
            if (!g_str_equal(edge->caller, variant->components[i].name))
                continue;
            const ComponentRecord *callee = column_component(column, edge->callee);
            if (callee)
                g_array_append_vals(arrows, &(Arrow){i, (size_t)(callee - variant->components)}, 1);
        }
    }
    return arrows;
}

/* For each component, the most calls on any path from it, for the caller to g_free. This is
 * longest-path layering, by Bellman-Ford relaxation. No path is as long as there are components,
 * unless a database was edited to have a cycle. */
static int *longest_paths(const GArray *arrows, size_t component_count)
{
    int *lengths = g_new0(int, component_count);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (guint i = 0; i < arrows->len; i++) {
            const Arrow arrow = g_array_index(arrows, Arrow, i);
            const int length = lengths[arrow.to] + 1;
            if (length > lengths[arrow.from] && (size_t)length < component_count) {
                lengths[arrow.from] = length;
                has_changed = true;
            }
        }
    }
    return lengths;
}

/* A layered drawing, with callers to the left of what they call. Returns the size of the whole
 * diagram. */
static BoxPosition arrange(const GArray *arrows, BoxPosition *positions, size_t count)
{
    g_autofree int *lengths = longest_paths(arrows, count);
    int deepest = 0;
    for (size_t i = 0; i < count; i++)
        deepest = MAX(deepest, lengths[i]);
    g_autofree int *stacked = g_new0(int, (size_t)deepest + 1);
    BoxPosition size = {deepest * PITCH_X + BOX_WIDTH, 0};
    for (size_t i = 0; i < count; i++) {
        const int level = deepest - lengths[i];
        positions[i] = (BoxPosition){level * PITCH_X, stacked[level]++ * PITCH_Y};
        size.y = MAX(size.y, positions[i].y + BOX_HEIGHT);
    }
    return size;
}

static const char *size_of(const Column *column, const ComponentRecord *component)
{
    if (component_is(component, WORKLOAD_KIND)) {
        const char *rate = column_setting(column, "%s.rate", component->name);
        const char *clients = column_setting(column, "%s.clients", component->name);
        if (clients)
            return arena_printf(column->arena, "%s clients", clients);
        return rate ? rate : "";
    }
    /* A run of format 1 may not know how many nodes it started with. */
    size_t count = component->nodes;
    if (count == 0)
        column_nodes(column, component->name, "rate", &count);
    const char *workers = column_setting(column, "%s.workers", component->name);
    return arena_printf(column->arena, "%zu node%s%s", count, count == 1 ? "" : "s",
                        workers && g_ascii_isdigit(*workers)
                            ? arena_printf(column->arena, " × %s workers", workers)
                            : "");
}

static void append_component(GString *svg, const Column *column, const ComponentRecord *component,
                             BoxPosition at)
{
    const char *const lines[] = {component->name, component->kind, size_of(column, component)};
    html_append(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>", at.x, at.y,
                BOX_WIDTH, BOX_HEIGHT, component_is(component, WORKLOAD_KIND) ? 24 : 4);
    for (int i = 0; i < (int)G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = text_shorten(lines[i], i == 0 ? LETTERS - 4 : LETTERS);
        html_append(svg, "<text x=\"%d\" y=\"%d\" class=\"%s\">%s</text>", at.x + BOX_WIDTH / 2,
                    at.y + 21 + 17 * i, i == 0 ? "name" : "detail", line);
    }
}

static void append_arrow(GString *svg, BoxPosition from, BoxPosition to)
{
    html_append(svg, "<path d=\"M%d %dL%d %dh10m-7 -5l7 5l-7 5\"/>", from.x + BOX_WIDTH,
                from.y + BOX_HEIGHT / 2, to.x - 11, to.y + BOX_HEIGHT / 2);
}

static char *draw(const Column *column)
{
    g_autofree BoxPosition *positions = g_new0(BoxPosition, column->variant->component_count);
    g_autoptr(GArray) arrows = list_arrows(column);
    const BoxPosition size = arrange(arrows, positions, column->variant->component_count);
    GString *svg = g_string_new(NULL);
    html_append(svg,
                "<svg class=\"tiers\" role=\"img\" aria-label=\"Who calls whom\" width=\"%d\" "
                "viewBox=\"-2 -2 %d %d\">",
                size.x + 4, size.x + 4, size.y + 4);
    guint next_arrow = 0;
    for (size_t i = 0; i < column->variant->component_count; i++) {
        append_component(svg, column, &column->variant->components[i], positions[i]);
        for (; next_arrow < arrows->len && g_array_index(arrows, Arrow, next_arrow).from == i;
             next_arrow++)
            append_arrow(svg, positions[i], positions[g_array_index(arrows, Arrow, next_arrow).to]);
    }
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}

void diagram_append(GString *html, const VariantComparison *comparison)
{
    g_autoptr(GPtrArray) diagrams = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) label_lists =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < comparison->column_count; i++) {
        g_autofree char *svg = draw(&comparison->columns[i]);
        guint index = diagrams->len;
        if (!g_ptr_array_find_with_equal_func(diagrams, svg, g_str_equal, &index)) {
            if (diagrams->len == MAX_DIAGRAMS)
                continue;
            g_ptr_array_add(diagrams, g_steal_pointer(&svg));
            g_ptr_array_add(label_lists, g_ptr_array_new());
        }
        g_ptr_array_add(label_lists->pdata[index], (gpointer)comparison->columns[i].label);
    }
    for (guint i = 0; i < diagrams->len; i++) {
        if (diagrams->len > 1)
            html_append(html, "<h3>%s</h3>\n",
                        phrase_list(comparison->arena, label_lists->pdata[i]));
        g_string_append(html, diagrams->pdata[i]);
    }
}
