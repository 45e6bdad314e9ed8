#include "experiment/solve/solve.h"

#include "experiment/cost.h"
#include "experiment/solve/prober.h"
#include "results/writing.h"
#include "scenario/assignments.h"
#include "scenario/outline.h"

enum { MAX_SEARCHES = 1000 };

static BoundarySearch search_for(Prober *prober)
{
    return (BoundarySearch){&prober->goal->range, prober->goal->is_max, prober_attempt, prober,
                            prober_is_steady(prober)};
}

/* Tries a fractional value, because only the setting's own reader knows whether it accepts one. */
static bool takes_fractions(const Prober *prober)
{
    const char *label = arena_printf(prober->arena, "%.1f", prober->goal->range.low.value + 0.5);
    g_autoptr(SweepPoint) point = prober_first_point(prober, label, NULL);
    return point != NULL;
}

/* Counts the first probes twice, for the bisection and the confirmation that follow them. */
static bool check_probes(Prober *prober, Cost *cost, GError **error)
{
    const BoundarySearch search = search_for(prober);
    for (size_t i = 0; i < SEARCH_FIRST_PROBES; i++) {
        g_autoptr(SweepPoint) point =
            prober_first_point(prober, search_first_probe(prober->arena, &search, i).label, error);
        if (!point)
            return false;
        cost_add(cost, &point->variant, 2);
    }
    return prober->point->variant.gate_count > 0 ||
           FAIL(error, STATUS_BAD_INPUT,
                "'%s' has no gates, so there is nothing to solve for; add some, as in "
                "'gates: [readers.latency_p99 < 50ms]'",
                prober->point->variant.name);
}

static bool check_points(const Scenario *scenario, SolveGoal *goal, GError **error)
{
    if (scenario->point_count > MAX_SEARCHES)
        return FAIL(error, STATUS_BAD_INPUT,
                    "this needs %zu searches, and the limit is %d; sweep fewer values",
                    scenario->point_count, MAX_SEARCHES);
    Cost cost = {0};
    for (size_t i = 0; i < scenario->point_count; i++) {
        g_autoptr(Arena) arena = arena_create();
        g_autoptr(SweepPoint) point = point_read(scenario, i, error);
        Prober prober = {.point = point, .goal = goal, .arena = arena};
        if (point && i == 0 && goal->range.unit == UNIT_COUNT && takes_fractions(&prober))
            goal->range.unit = UNIT_NUMBER;
        if (!point || !check_probes(&prober, &cost, error))
            return false;
        if (!reader_check_name(point->reader,
                               value_text(arena, scenario->root->at, point->variant.name)))
            return FAIL(error, STATUS_BAD_INPUT,
                        "'%.60s...' is too long to name an answer; sweep shorter values",
                        point->variant.name);
    }
    return cost_check(cost, goal->is_forced, error);
}

const Scenario *solve_prepare(Reader *reader, const Scenario *scenario, SolveGoal *goal,
                              GError **error)
{
    const Range *range = &goal->range;
    const char *path = range->path->text;
    if (!g_ascii_strcasecmp(path, "seed") || !g_ascii_strcasecmp(path, "replications"))
        reader_fail(reader, range->path->at, "a search sets '%s' itself; name another setting",
                    path);
    if (reader->failures > 0 || !outline_check_path(reader, scenario->root, range->path))
        return NULL;
    const RangeValue safest = goal->is_max ? range->low : range->high;
    const Value *root = assignment_apply_item(
        reader, scenario->root,
        (Item){range->path, value_text(reader->arena, range->path->at, safest.label)});
    scenario =
        root ? scenario_from_tree(reader, root, (ScenarioOptions){.variants = scenario->chosen})
             : NULL;
    return scenario && check_points(scenario, goal, error) ? scenario : NULL;
}

typedef struct Answers {
    Reader *reader;
    GPtrArray *points;     /* which hold parts of `variants` */
    const Value *variants; /* each as its last probe simulated it */
} Answers;

static bool add_answer(Answers *answers, Prober *prober, SolutionRecord *solution, GError **error)
{
    const BoundarySearch search = search_for(prober);
    if (!search_run(prober->arena, &search, solution, error))
        return false;
    solution->gate_count = prober->point->variant.gate_count;
    SweepPoint *shown = prober_point(prober, &solution->probes[solution->probe_count - 1], error);
    if (!shown)
        return false;
    g_ptr_array_add(answers->points, shown);
    answers->variants = value_with(
        prober->arena, answers->variants,
        value_text(prober->arena, answers->variants->at, shown->variant.name), shown->overrides);
    return true;
}

static const Value *without_setting(Arena *arena, const Value *root, const char *name)
{
    const Item *old = value_find(root, name);
    return old ? value_without(arena, root, old->key->text) : root;
}

/* Builds an ordinary scenario from the answers, so that the stored run can be compared, reported
 * and run again. */
static const Scenario *scenario_of(const Answers *answers, const Scenario *asked, GError **error)
{
    Arena *arena = answers->reader->arena;
    const Value *root = without_setting(arena, asked->root, "sweep");
    root = without_setting(arena, root, "expect_fail");
    root =
        value_with_setting(arena, root, "baseline", value_text(arena, root->at, asked->baseline));
    root = value_with_setting(arena, root, "variants", answers->variants);
    const Scenario *scenario = scenario_from_tree(
        answers->reader, root, (ScenarioOptions){.allows_unused_settings = true});
    if (!scenario)
        g_set_error_literal(error, HERDSIM_ERROR, STATUS_BAD_INPUT,
                            answers->reader->problems->pdata[0]);
    return scenario;
}

static void solve_points(const Scenario *asked, const SolveGoal *goal, Results *results,
                         int64_t run, ThreadPoolOptions options, GError **error)
{
    g_autoptr(Reader) reader = reader_create_child(asked->reader);
    g_autoptr(GPtrArray) points = g_ptr_array_new_with_free_func((GDestroyNotify)point_release);
    Arena *arena = reader->arena;
    SolutionRecord *solutions = ARENA_NEW(arena, SolutionRecord, asked->point_count);
    Answers answers = {reader, points, value_empty(arena, asked->root->at, VALUE_MAP)};
    for (size_t i = 0; i < asked->point_count; i++) {
        SweepPoint *point = point_read(asked, i, error);
        if (!point)
            return;
        g_ptr_array_add(points, point);
        if (!add_answer(&answers, &(Prober){point, goal, options, arena}, &solutions[i], error))
            return;
    }
    const Scenario *scenario = scenario_of(&answers, asked, error);
    if (!scenario)
        return;
    experiment_describe(scenario, results, run);
    options.on_progress = NULL;
    if (!experiment_simulate(scenario, results, run, options, error))
        return;
    do {
        results_begin_writing(results, run);
        for (size_t i = 0; i < scenario->variant_count; i++)
            results_add_solution(results, run, scenario->variants[i].name, &solutions[i]);
        results_end_writing(results);
    } while (results_retry_in_memory(results, run));
}

int64_t solve_run(const Scenario *scenario, const SolveGoal *goal, Results *results,
                  ThreadPoolOptions options, GError **error)
{
    const int64_t run = experiment_begin(scenario, results, error);
    if (run == 0)
        return 0;
    GError *failure = NULL;
    solve_points(scenario, goal, results, run, options, &failure);
    return experiment_end(results, run, "complete", failure, error);
}
