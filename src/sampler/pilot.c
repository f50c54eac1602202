#include "sampler/pilot.h"

#include "engine/readout.h"
#include "sampler/backward.h"
#include "sampler/patience.h"

#include <math.h>

/* Where the envelope is not ergodic a sample may still coalesce, and would be biased by its luck.
 * Asking it of this many trials first makes that all but impossible. */
enum { CONE_TRIALS = 32 };

/* A window with this many cells is trial enough by itself. */
#define LARGE_WINDOW 0x1p13

/* Blocks that succeed less often than this leave long tails at the end of each chunk. */
#define LEAST_SUCCESS 0.55

static int by_depth(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left - 1,
             b = *(const uint64_t *)right - 1; /* unresolved last */
    return (a > b) - (a < b);
}

epca_status epca_pilot_cone(epca_runner *runner, uint64_t max_depth, bool may_stall,
                            epca_findings *findings) {
    const epca_problem *problem = runner->problem;
    size_t trials = epca_bounds_volume(&problem->window.hull) < LARGE_WINDOW ? CONE_TRIALS : 1;
    epca_search search = {.purpose = EPCA_FOR_CONE_PILOT,
                          .lanes = problem->bound == EPCA_OF_CONFIGURATIONS ? 1 : trials,
                          .first_depth = 1,
                          .max_depth = max_depth,
                          .cone_depth = max_depth,
                          .may_stall = may_stall};
    epca_board_spec first = epca_problem_board(problem, search.lanes);
    first.cone = &problem->cone, first.depth = 1;
    EPCA_TRY(epca_problem_check_memory(problem, 2 * epca_board_bytes(&first), &runner->error));
    uint64_t depths[CONE_TRIALS];
    double work = runner->engine.work;
    epca_status status =
        epca_backward_depths(runner, &search, trials, depths, &findings->met_max_depth);
    qsort(depths, trials, sizeof *depths, by_depth);
    findings->depth = depths[trials / 2] ? depths[trials / 2] : max_depth;
    findings->sample_work = (runner->engine.work - work) / (double)trials;
    return status;
}

/* An absorbing configuration is among those that coalesced, so it can only be this one. */
static epca_status check_absorbed(epca_runner *runner, const epca_board *board, size_t lane,
                                  bool *is_absorbed) {
    const epca_system *system = board->spec.system;
    epca_window all = {0};
    epca_readout readout = {0};
    epca_status status = epca_window_add(&all, &system->padded, &runner->error);
    if (status == EPCA_OK)
        status = epca_readout_init(&readout, &all, system->state_count, board->spec.lanes,
                                   &runner->error);
    uint8_t *states = status == EPCA_OK ? malloc(readout.stride + 8) : NULL;
    if (states) {
        epca_readout_load(&readout, board);
        epca_readout_lane(&readout, lane, states);
        *is_absorbed = epca_system_is_absorbing(system, states);
    }
    free(states);
    epca_readout_free(&readout);
    epca_window_free(&all);
    return states ? EPCA_OK : EPCA_NO_MEMORY(&runner->error);
}

static size_t count_settled(const epca_census *census, size_t lanes, size_t *example) {
    size_t count = 0;
    for (size_t lane = 0; lane < lanes; lane++)
        if (epca_census_is_settled(census, lane)) *example = lane, count++;
    return count;
}

/* Finds the depth with the least work for each success. One success proves that the envelope
 * coalesces almost surely, so after it there is no giving up. */
static epca_status time_coalescence(epca_runner *runner, epca_board *board,
                                    epca_findings *findings) {
    const epca_problem *problem = runner->problem;
    epca_patience patience = {0};
    double best = INFINITY, starting_work = runner->engine.work, work = 0;
    size_t lanes = board->spec.lanes, settled = 0, example = 0;
    for (uint64_t depth = 0; settled < lanes && work < best;) {
        if (depth == problem->max_depth) {
            if (isfinite(best)) break;
            *findings = (epca_findings){depth, work / (double)lanes, .met_max_depth = true};
            return epca_give_up_at_max_depth(depth, problem, &runner->error);
        }
        if (!settled && !problem->has_own_limit && epca_patience_is_spent(&patience, work))
            return epca_give_up_stalled(&patience, depth, problem, &runner->error);
        uint64_t steps = EPCA_MIN(1 + depth / 16, problem->max_depth - depth);
        EPCA_TRY(epca_runner_advance(runner, board, steps));
        depth += steps;
        work = runner->engine.work - starting_work;
        epca_census census;
        epca_census_take(&census, board, NULL);
        epca_patience_note(&patience, depth, &census);
        runner->watch->progress.pilot_depth = depth;
        runner->watch->progress.pilot_unknown = (double)census.unknown / (double)census.total;
        settled = count_settled(&census, lanes, &example);
        double success = (double)settled / (double)lanes;
        if (success >= LEAST_SUCCESS && work / success < best) {
            best = work / success;
            *findings = (epca_findings){.depth = depth, .sample_work = best / (double)lanes};
        }
    }
    return check_absorbed(runner, board, example, &findings->is_absorbed);
}

epca_status epca_pilot_domain(epca_runner *runner, size_t lanes, epca_findings *findings) {
    epca_board_spec spec = epca_problem_board(runner->problem, lanes);
    double bytes = 2 * epca_board_bytes(&spec) + epca_bounds_volume(&spec.system->padded);
    EPCA_TRY(epca_problem_check_memory(runner->problem, bytes, &runner->error));
    epca_board board;
    epca_status status = epca_board_init(&board, &spec, &runner->error);
    epca_runner_seed(runner, EPCA_FOR_DOMAIN_PILOT, 0, 0);
    if (status == EPCA_OK) status = time_coalescence(runner, &board, findings);

    epca_board_free(&board);
    return status;
}
