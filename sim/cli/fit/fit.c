#include "cli/command.h"
#include "cli/fit/print.h"
#include "platform/machine.h"
#include "report/format/json.h"
#include "scenario/yaml/yaml_read.h"
#include "trace/rates/rate_file.h"
#include "trace/survey.h"

#include <string.h>

static const char RATE_CURVE[] = "rate-curve";

typedef struct FitOptions {
    char **formats;
    char *columns;
    char *rate;
    char **assignments;
    /* From `formats`: */
    const char *input_format; /* NULL if none is given */
    bool as_json;
} FitOptions;

static void options_clear(FitOptions *options)
{
    g_strfreev(options->formats);
    g_free(options->columns);
    g_free(options->rate);
    g_strfreev(options->assignments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitOptions, options_clear)

static const Value *with_text(Arena *arena, const Value *map, const char *key, const char *text)
{
    return value_with(arena, map, value_text(arena, map->at, key),
                      value_text(arena, map->at, text));
}

/* Adds each NAME=VALUE of an option to `map`, with the value as it is or read as YAML. */
static const Value *with_pairs(Reader *reader, const Value *map, char **pairs, bool are_yaml)
{
    Arena *arena = reader->arena;
    for (char **pair = pairs; map && pair && *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        if (!equals) {
            reader_fail(reader, map->at, "'%s' has no '='; write NAME=VALUE", *pair);
            return NULL;
        }
        const char *name = arena_printf(arena, "%.*s", (int)(equals - *pair), *pair);
        const char *text = arena_copy(arena, equals + 1);
        const Value *value = are_yaml ? yaml_read(reader, map->at, text, strlen(text))
                                      : value_text(arena, map->at, text);
        map = value ? value_with(arena, map, value_text(arena, map->at, name), value) : NULL;
    }
    return map;
}

/* The options, as the `trace` or the `rate` of a workload. */
static const Value *file_settings(Reader *reader, const char *file, const FitOptions *options)
{
    Arena *arena = reader->arena;
    const Value *empty = value_empty(arena, (Location){.file = "fit"}, VALUE_MAP);
    const Value *map = with_text(arena, empty, "file", file);
    if (options->input_format && options->input_format != RATE_CURVE)
        map = with_text(arena, map, "format", options->input_format);
    if (options->columns) {
        g_auto(GStrv) pairs = g_strsplit(options->columns, ",", -1);
        const Value *columns = with_pairs(reader, empty, pairs, false);
        map =
            columns ? value_with(arena, map, value_text(arena, map->at, "columns"), columns) : NULL;
    }
    return with_pairs(reader, map, options->assignments, true);
}

/* With `is_recognized`, only a file that looks like a curve is taken for one. */
static bool print_curve(Reader *reader, const Value *settings, const FitOptions *options,
                        bool *is_recognized)
{
    RateCurveSpec spec = {0};
    if (!settings_read(reader, SETTINGS_ONLY(RATE_CURVE_SETTINGS), settings, &spec))
        return false;
    spec.path = spec.file;
    const RateCurve *curve = rate_file_read(reader, reader->arena, &spec, is_recognized);
    if (!curve || (is_recognized && !*is_recognized))
        return false;
    if (options->rate)
        return reader_fail(reader, settings->at,
                           "--rate has no meaning for a rate curve; remove it");
    if (options->as_json)
        json_print(fitted_curve_as_json(curve, settings), stdout);
    else
        fitted_print_curve(curve, settings);
    return true;
}

/* Returns false after a problem. `spec->survey` then tells whether the problem was that the file
 * has no keys. */
static bool print_fit(Reader *reader, const Value *settings, const FitOptions *options,
                      TraceSpec *spec)
{
    static const Setting trace_row = {
        .name = "trace", .type = &TYPE_TRACE, .group = TRACE_SETTINGS};
    static const Setting rate_row = {.name = "rate", .type = &TYPE_RATE, .min = 1e-3};
    double rate = 1000;
    if (!setting_read(reader, &trace_row, settings, spec) ||
        !command_read_option(reader, &rate_row, options->rate, &rate))
        return false;
    spec->path = spec->file;
    if (!trace_survey(reader, spec, false, &spec->survey) ||
        !trace_check_settings(reader, settings, spec))
        return false;
    if (spec->survey.has[COLUMN_TIME] && options->rate)
        return reader_fail(reader, settings->at,
                           "--rate has no meaning for a trace that has times; remove it");
    Fit fit;
    FitQuality quality;
    if (!trace_fit(reader, spec, rate, machine_memory(), &fit) ||
        !fit_quality_measure(reader, settings, &fit, machine_memory(), &quality))
        return false;
    if (options->as_json)
        json_print(fitted_as_json(&fit, &quality), stdout);
    else
        fitted_print_yaml(&fit, &quality);
    return true;
}

static Status fit_file(const char *file, const FitOptions *options)
{
    g_autoptr(Reader) reader = reader_create();
    const Value *settings = file_settings(reader, file, options);
    if (!settings)
        return command_report_problems(reader);
    if (options->input_format == RATE_CURVE || value_get(settings, "per") ||
        value_get(settings, "series") || value_get(settings, "from"))
        return print_curve(reader, settings, options, NULL) ? STATUS_OK
                                                            : command_report_problems(reader);
    TraceSpec spec = {0};
    if (print_fit(reader, settings, options, &spec))
        return STATUS_OK;
    if (!spec.survey.lacks_key)
        return command_report_problems(reader);

    /* A file with no keys may be a rate curve. If it is not, the problem is the trace's. */
    g_autoptr(Reader) curve_reader = reader_create();
    bool is_curve = false;
    if (print_curve(curve_reader, settings, options, &is_curve))
        return STATUS_OK;
    const bool could_be_curve = spec.survey.format == TRACE_CSV && spec.survey.has[COLUMN_TIME] &&
                                !spec.survey.has[COLUMN_OPERATION];
    if (!is_curve && could_be_curve && curve_reader->problems->len > 0)
        reader_fail(reader, (Location){.file = "as a rate curve"}, "%s",
                    (const char *)curve_reader->problems->pdata[0]);
    return command_report_problems(is_curve ? curve_reader : reader);
}

static bool read_formats(FitOptions *options)
{
    for (char **format = options->formats; format && *format; format++) {
        if (g_str_equal(*format, "json"))
            options->as_json = true;
        else if (g_str_equal(*format, RATE_CURVE))
            options->input_format = RATE_CURVE;
        else if (g_strv_contains(TRACE_FORMATS, *format))
            options->input_format = *format;
        else if (!g_str_equal(*format, "table")) {
            g_autofree char *known = g_strjoinv(", ", (char **)TRACE_FORMATS);
            command_refuse("unknown --format '%s'; use %s or %s for the file, or json for the "
                           "output",
                           *format, known, RATE_CURVE);
            return false;
        }
    }
    return true;
}

static Status fit(const Command *command, char **arguments)
{
    g_auto(FitOptions) options = {0};
    const GOptionEntry entries[] = {
        OPTION_TEXT("columns", &options.columns, "Of a trace, by name or number",
                    "time=ts,key=2,op=verb,size=bytes"),
        OPTION_LIST("format", &options.formats,
                    "The file's, where its first lines do not show it: that of a `trace`, such as "
                    "keys or twitter, or rate-curve. Also json, for the output",
                    "FORMAT"),
        OPTION_TEXT("rate", &options.rate, "For a trace without times (1000/s)", "RATE"),
        OPTION_LIST("set", &options.assignments,
                    "Another setting of a `trace` or a rate curve; may be repeated", "NAME=VALUE"),
        {0},
    };
    g_auto(GStrv) files = command_parse(command, arguments, entries, 1, 1);
    return files && read_formats(&options) ? fit_file(files[0], &options) : STATUS_BAD_INPUT;
}

const Command COMMAND_FIT = {
    .name = "fit",
    .arguments = "TRACE",
    .summary = "Print a synthetic workload that resembles a trace or a rate curve, and how well.",
    .examples =
        "  herdsim fit access.csv.gz --columns time=ts,key=url,op=method --set time_unit=ms\n"
        "  redis-cli monitor | head -100000 | herdsim fit -\n"
        "  herdsim fit cluster52.zst --format twitter\n",
    .run = fit,
};
