#include "simulate/batch.h"

/* Only for the watch, which would otherwise miss a slow formula on a small board. */
enum { WORK_PER_VALUE = 64 };

epca_status epca_batch_init(epca_batch *self, const epca_course *course,
                            const epca_batch_spec *spec, epca_watch *watch, unsigned threads) {
    const epca_problem *problem = &course->problem;
    *self = (epca_batch){
        .course = course,
        .stream = {problem->seed ^ problem->salt, spec->purpose, .first_sample = spec->first},
        .time = spec->time,
        .selection.count = spec->count};
    for (size_t lane = 0; lane < spec->count; lane++) self->selection.lanes[lane] = (uint16_t)lane;
    epca_error *error = &self->runner.error;
    epca_board_spec board = course->board;
    board.lanes = spec->lanes;
    board.wants_first_lane_only = spec->count == 1;
    EPCA_TRY(epca_runner_init(&self->runner, problem, watch, threads));
    EPCA_TRY(epca_board_init(&self->board, &board, error));
    if (board.cone) epca_board_shrink(&self->board, spec->time);
    return epca_meter_init(&self->meter, problem, &self->board, course->panel.observables,
                           course->panel.count, error);
}

void epca_batch_free(epca_batch *self) {
    epca_meter_free(&self->meter);
    epca_board_free(&self->board);
    epca_runner_free(&self->runner);
}

epca_status epca_batch_start(epca_batch *self, const epca_start *start) {
    return epca_start_apply(start, self->stream, &self->runner.engine, &self->board,
                            &self->runner.error);
}

static size_t state_bytes(const epca_batch *self) {
    return self->board.plane_count * self->board.plane_bytes;
}

void epca_batch_save(const epca_batch *self, epca_writer *state) {
    epca_put_bytes(state, self->board.now, state_bytes(self));
}

epca_status epca_batch_restore(epca_batch *self, epca_reader *state) {
    const uint8_t *planes = epca_get_bytes(state, state_bytes(self));
    if (!planes || state->left > 0)
        return EPCA_REFUSE(&self->runner.error, "a saved run does not fit its domain");
    memcpy(self->board.now, planes, state_bytes(self));
    return EPCA_OK;
}

epca_status epca_batch_advance_to(epca_batch *self, uint64_t time) {
    uint64_t period = self->course->period;
    while (self->time < time) {
        uint64_t phase = self->time % period, steps = EPCA_MIN(time - self->time, period - phase);
        self->stream.step = self->time;
        if (phase == 0) epca_engine_seed(&self->runner.engine, self->stream);
        EPCA_TRY(epca_runner_advance(&self->runner, &self->board, steps));
        self->time += steps;
        if (self->stream.purpose == EPCA_FOR_RUNS) /* an estimate counts samples instead */
            self->runner.watch->progress.finished += steps * self->selection.count;
    }
    return EPCA_OK;
}

epca_status epca_batch_measure(epca_batch *self, size_t formula) {
    self->runner.engine.work += WORK_PER_VALUE * (double)self->selection.count;
    return epca_meter_measure(&self->meter, formula, &self->selection, &self->runner.engine,
                              self->values, &self->runner.error);
}
