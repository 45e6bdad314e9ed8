#include "report/page/diagram.h"

#include "report/page/html.h"
#include "report/phrases.h"
#include "report/text.h"

enum {
    BOX_WIDTH = 150,
    BOX_HEIGHT = 66,
    PITCH_X = 190,
    PITCH_Y = 80,
    LETTERS = 21,
    MAX_DIAGRAMS = 4
};

typedef struct Place {
    int x;
    int y;
} Place;

static int calls_to_the_end(const Column *column, const Part *part)
{
    int calls = 0;
    while ((part = column_part(column, part->next)))
        calls++;
    return calls;
}

/* Callers stand left of what they call. Returns the size of it all. */
static Place arrange(const Column *column, Place *places)
{
    int deepest = 0;
    for (size_t i = 0; i < column->part_count; i++) {
        places[i].x = calls_to_the_end(column, &column->parts[i]);
        deepest = MAX(deepest, places[i].x);
    }
    g_autofree int *stacked = g_new0(int, (size_t)deepest + 1);
    Place size = {deepest * PITCH_X + BOX_WIDTH, 0};
    for (size_t i = 0; i < column->part_count; i++) {
        const int level = deepest - places[i].x;
        places[i] = (Place){level * PITCH_X, stacked[level]++ * PITCH_Y};
        size.y = MAX(size.y, places[i].y + BOX_HEIGHT);
    }
    return size;
}

static const char *size_of(const Column *column, const Part *part)
{
    if (part_is(part, "workload")) {
        const char *rate = column_setting(column, "%s.rate", part->name);
        const char *clients = column_setting(column, "%s.clients", part->name);
        if (clients)
            return arena_printf(column->arena, "%s clients", clients);
        return rate ? rate : "";
    }
    /* A list of names is counted from the results, which also have the nodes that join later. */
    const char *nodes = column_setting(column, "%s.nodes", part->name);
    double written = 1;
    size_t count = 0;
    if (nodes && unit_parse(UNIT_COUNT, nodes, &written))
        column_nodes(column, part->name, "rate", &count);
    else
        count = (size_t)written;
    const char *workers = column_setting(column, "%s.workers", part->name);
    return arena_printf(column->arena, "%zu node%s%s", count, count == 1 ? "" : "s",
                        workers && g_ascii_isdigit(*workers)
                            ? arena_printf(column->arena, " × %s workers", workers)
                            : "");
}

static void append_part(GString *svg, const Column *column, const Part *part, Place at)
{
    const char *const lines[] = {part->name, part->kind, size_of(column, part)};
    html_append(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>", at.x, at.y,
                BOX_WIDTH, BOX_HEIGHT, part_is(part, "workload") ? 24 : 4);
    for (int i = 0; i < (int)G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = text_shorten(lines[i], i == 0 ? LETTERS - 4 : LETTERS);
        html_append(svg, "<text x=\"%d\" y=\"%d\" class=\"%s\">%s</text>", at.x + BOX_WIDTH / 2,
                    at.y + 21 + 17 * i, i == 0 ? "name" : "detail", line);
    }
}

static char *draw(const Column *column)
{
    g_autofree Place *places = g_new0(Place, column->part_count);
    const Place size = arrange(column, places);
    GString *svg = g_string_new(NULL);
    html_append(svg,
                "<svg class=\"tiers\" role=\"img\" aria-label=\"Who calls whom\" width=\"%d\" "
                "viewBox=\"-2 -2 %d %d\">",
                size.x + 4, size.x + 4, size.y + 4);
    for (size_t i = 0; i < column->part_count; i++) {
        append_part(svg, column, &column->parts[i], places[i]);
        const Part *next = column_part(column, column->parts[i].next);
        if (!next)
            continue;
        const Place to = places[next - column->parts];
        html_append(svg, "<path d=\"M%d %dL%d %dh10m-7 -5l7 5l-7 5\"/>", places[i].x + BOX_WIDTH,
                    places[i].y + BOX_HEIGHT / 2, to.x - 11, to.y + BOX_HEIGHT / 2);
    }
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}

void diagram_append(GString *html, const Comparison *comparison)
{
    g_autoptr(GPtrArray) diagrams = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) casts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < comparison->column_count; i++) {
        g_autofree char *svg = draw(&comparison->columns[i]);
        guint index = diagrams->len;
        if (!g_ptr_array_find_with_equal_func(diagrams, svg, g_str_equal, &index)) {
            if (diagrams->len == MAX_DIAGRAMS)
                continue;
            g_ptr_array_add(diagrams, g_steal_pointer(&svg));
            g_ptr_array_add(casts, g_ptr_array_new());
        }
        g_ptr_array_add(casts->pdata[index], (gpointer)comparison->columns[i].label);
    }
    for (guint i = 0; i < diagrams->len; i++) {
        if (diagrams->len > 1)
            html_append(html, "<h3>%s</h3>\n", phrase_list(comparison->arena, casts->pdata[i]));
        g_string_append(html, diagrams->pdata[i]);
    }
}
