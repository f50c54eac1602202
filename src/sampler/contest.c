#include "sampler/contest.h"

#include "sampler/plan.h"

#include <math.h>

/* Each heat gives both the same work, and the last takes a few tenths of a second. */
static const double HEATS[] = {0x1p20, 0x1p23, 0x1p26, 0x1p29};

typedef struct {
    double sample_work; /* infinite if the pilot did not finish */
    double unknown;     /* the share of cells where it stopped */
} score;

static epca_status compete(epca_problem *problem, double most_work, score *result,
                           epca_error *error) {
    epca_runner runner;
    epca_plan plan;
    problem->watch.progress.pilot_unknown = 1;
    epca_status status = epca_runner_init(&runner, problem, true);
    runner.most_work = most_work;
    if (status == EPCA_OK) status = epca_plan_init(&plan, &runner);
    *result = (score){status == EPCA_OK ? plan.sample_work : INFINITY,
                      problem->watch.progress.pilot_unknown};
    if (epca_system_never_forgets(&problem->system)) result->unknown = INFINITY;
    if (status == EPCA_NO_ANSWER) status = epca_runner_check_watch(&runner);
    if (status != EPCA_OK) *error = runner.error;
    epca_runner_free(&runner);
    return status;
}

static void swap_systems(epca_problem *problem) {
    epca_system system = problem->system;
    problem->system = problem->rival;
    problem->rival = system;
}

epca_status epca_choose_layout(epca_problem *problem, epca_error *error) {
    if (problem->rival.kinds.count == 0) return EPCA_OK;
    score own = {INFINITY, 1}, rival = own;
    for (size_t heat = 0;
         heat < EPCA_LENGTH(HEATS) && isinf(own.sample_work) && isinf(rival.sample_work); heat++) {
        EPCA_TRY(compete(problem, HEATS[heat], &own, error));
        swap_systems(problem);
        EPCA_TRY(compete(problem, HEATS[heat], &rival, error));
        swap_systems(problem);
    }
    if (rival.sample_work == own.sample_work ? rival.unknown < own.unknown
                                             : rival.sample_work < own.sample_work)
        swap_systems(problem);
    epca_system_free(&problem->rival);
    problem->rival = (epca_system){0};
    return EPCA_OK;
}
