#include "sampler/runner.h"

#include "engine/members.h"

#define WORK_BETWEEN_CHECKS 0x1p20

epca_status epca_runner_init(epca_runner *self, const epca_problem *problem, epca_watch *watch,
                             unsigned threads) {
    *self = (epca_runner){.problem = problem, .watch = watch};
    return epca_engine_init(&self->engine, &problem->system, problem->kernel, threads,
                            &self->error);
}

void epca_runner_seed(epca_runner *self, epca_purpose purpose, uint64_t first_sample,
                      uint64_t epoch) {
    epca_engine_seed(&self->engine, (epca_stream){.seed = self->problem->seed ^ self->problem->salt,
                                                  .purpose = purpose,
                                                  .first_sample = first_sample,
                                                  .epoch = epoch});
}

epca_status epca_runner_check_watch(epca_runner *self) {
    self->checked_work = self->engine.work;
    epca_watch_tick(self->watch);
    return epca_watch_check(self->watch, &self->error);
}

epca_status epca_runner_advance(epca_runner *self, epca_board *board, uint64_t steps) {
    for (; steps > 0; steps--) {
        EPCA_TRY(epca_engine_step(&self->engine, board, &self->error));

        if (self->most_work > 0 && self->engine.work > self->most_work) return EPCA_NO_ANSWER;
        if (self->engine.work - self->checked_work > WORK_BETWEEN_CHECKS)
            EPCA_TRY(epca_runner_check_watch(self));
    }
    epca_members_project(board);
    return EPCA_OK;
}
