/* Every built-in scenario, as it ships. */
#include "cli/builtin.h"
#include "support/account_check.h"
#include "support/trial.h"

#include <criterion/parameterized.h>

/* A parameter is copied to the test's process, so it is a place in the list and not a pointer. */
ParameterizedTestParameters(scenarios, give_the_verdicts_that_they_expect)
{
    static size_t places[1000];
    size_t count = 0;
    for (; SCENARIO_FILES[count].name; count++)
        places[count] = count;
    return cr_make_param_array(size_t, places, count);
}

#ifdef __SANITIZE_ADDRESS__

/* Whole runs would take too long here, and one replication reaches the same code. */
ParameterizedTest(const size_t *place, scenarios, give_the_verdicts_that_they_expect)
{
    EXPECT_INVARIANTS(SCENARIO_FILES[*place].text);
}

#else

/* HERDSIM_SEED tries them on another seed. */
ParameterizedTest(const size_t *place, scenarios, give_the_verdicts_that_they_expect)
{
    const EmbeddedFile *file = &SCENARIO_FILES[*place];
    const char *seed = g_getenv("HERDSIM_SEED");
    g_autofree char *assignment = seed ? g_strconcat("seed=", seed, NULL) : NULL;
    const char *count =
        strstr(file->text, "\nreplications:") ? "name=built-in" : "replications=auto";
    g_autoptr(Trial) trial = TRIAL(file->text, count, assignment);
    cr_expect(run_is_as_expected(trial->run), "%s has an unexpected verdict", file->name);
    expect_true_accounts(trial);
}

#endif
