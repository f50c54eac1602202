#include "simulate/leg.h"

#include "estimate/average.h"
#include "simulate/batch.h"

#include <math.h>

typedef struct {
    const epca_scenario *scenario;
    epca_leg leg;
    epca_batch batch;
    uint64_t first_look, look_count; /* among the course's times */
    size_t observable_count, frame_cells;
    /* What a lane carries from leg to leg: its number of times and its sums, for time averages, or
     * else its stopping time and its values then. */
    double *accounts;
    epca_average *averages;
    double *values;
    uint8_t *frames;
} traveller;

static double *account_of(const traveller *self, size_t lane) {
    return self->accounts + lane * (1 + self->observable_count);
}

static size_t account_bytes(const traveller *self) {
    return self->leg.count * (1 + self->observable_count) * sizeof *self->accounts;
}

static bool has_stopping_times(const traveller *self) {
    return self->scenario->recording == EPCA_STOPPING_TIMES;
}

/* ---- Looking ---- */

static void select_running(traveller *self) {
    epca_selection *selection = &self->batch.selection;
    selection->count = 0;
    for (size_t lane = 0; lane < self->leg.count; lane++) {
        selection->lanes[selection->count] = (uint16_t)lane;
        selection->count += !has_stopping_times(self) || isnan(*account_of(self, lane));
    }
}

static epca_status take_frames(traveller *self, uint64_t look) {
    epca_meter *meter = &self->batch.meter;
    EPCA_TRY(epca_meter_load_letters(meter, &self->batch.runner.error));
    for (size_t lane = 0; lane < self->leg.count; lane++)
        memcpy(self->frames + (lane * self->look_count + look) * self->frame_cells,
               epca_meter_letters(meter, lane), self->frame_cells);
    return EPCA_OK;
}

static void keep_values(traveller *self, uint64_t look, size_t observable) {
    const epca_selection *selection = &self->batch.selection;
    const double *values = self->batch.values;
    size_t slot = look * self->observable_count + observable,
           stride = self->look_count * self->observable_count;
    switch (self->scenario->recording) {
    case EPCA_MEAN_SERIES:
        self->averages[slot] = epca_average_of(epca_moments_of(values, selection->count));
        break;
    case EPCA_EACH_SERIES:
        for (size_t i = 0; i < selection->count; i++)
            self->values[selection->lanes[i] * stride + slot] = values[i];
        break;
    case EPCA_TIME_AVERAGES:
    case EPCA_STOPPING_TIMES:
        for (size_t i = 0; i < selection->count; i++)
            account_of(self, selection->lanes[i])[1 + observable] += values[i];
    }
}

static epca_status measure_selection(traveller *self, uint64_t look) {
    for (size_t i = 0; i < self->observable_count && self->batch.selection.count > 0; i++) {
        EPCA_TRY(epca_batch_measure(&self->batch, i));
        keep_values(self, look, i);
    }
    return EPCA_OK;
}

static epca_status select_by_condition(traveller *self) {
    epca_selection *selection = &self->batch.selection;
    EPCA_TRY(epca_batch_measure(&self->batch, self->observable_count));
    size_t kept = 0;
    for (size_t i = 0; i < selection->count; i++) {
        selection->lanes[kept] = selection->lanes[i];
        kept += self->batch.values[i] != 0;
    }
    selection->count = kept;
    return EPCA_OK;
}

static epca_status take_look(traveller *self, uint64_t look) {
    epca_batch *batch = &self->batch;
    EPCA_TRY(
        epca_batch_advance_to(batch, epca_time_at(&batch->course->times, self->first_look + look)));
    if (self->frame_cells > 0) EPCA_TRY(take_frames(self, look));
    if (self->scenario->condition) EPCA_TRY(select_by_condition(self));
    EPCA_TRY(measure_selection(self, look));
    bool has_accounts = has_stopping_times(self) || self->scenario->recording == EPCA_TIME_AVERAGES;
    for (size_t i = 0; has_accounts && i < batch->selection.count; i++) {
        double *account = account_of(self, batch->selection.lanes[i]);
        *account = has_stopping_times(self) ? (double)batch->time : *account + 1;
    }
    if (self->scenario->condition) select_running(self);
    return EPCA_OK;
}

/* ---- Setting out, and arriving ---- */

static bool make_room(traveller *self) {
    size_t count = self->leg.count,
           value_count = count * epca_values_per_replica(self->scenario, self->look_count);
    self->accounts = calloc(1, account_bytes(self));
    self->averages = EPCA_NEW(epca_average, epca_average_count(self->scenario, self->look_count));
    self->values = EPCA_NEW(double, value_count);
    self->frames = EPCA_NEW(uint8_t, count * self->look_count * self->frame_cells);
    for (size_t i = 0; self->values && i < value_count; i++) self->values[i] = NAN;
    return self->accounts && self->averages && self->values && self->frames;
}

static epca_status set_out(traveller *self, epca_reader *state) {
    if (self->leg.begin > 0) {
        const uint8_t *accounts = epca_get_bytes(state, account_bytes(self));
        if (accounts) memcpy(self->accounts, accounts, account_bytes(self));
        return epca_batch_restore(&self->batch, state);
    }
    for (size_t lane = 0; has_stopping_times(self) && lane < self->leg.count; lane++)
        *account_of(self, lane) = NAN;
    epca_start start = epca_start_from(&self->batch.course->start, self->leg.first);
    return epca_batch_start(&self->batch, &start);
}

static epca_status close_accounts(traveller *self) {
    if (has_stopping_times(self)) {
        EPCA_TRY(measure_selection(self, 0)); /* the censored */
        memcpy(self->values, self->accounts, account_bytes(self));
    }
    if (self->scenario->recording != EPCA_TIME_AVERAGES) return EPCA_OK;
    for (size_t lane = 0; lane < self->leg.count; lane++) {
        const double *account = account_of(self, lane);
        for (size_t i = 0; i < self->observable_count; i++)
            epca_average_add(&self->averages[i], account[1 + i], account[0]);
    }
    return EPCA_OK;
}

static epca_status travel(traveller *self, epca_reader *state, epca_writer *next_state) {
    epca_batch *batch = &self->batch;
    if (!make_room(self)) return EPCA_NO_MEMORY(&batch->runner.error);
    EPCA_TRY(set_out(self, state));
    select_running(self);
    for (uint64_t look = 0; look < self->look_count && batch->selection.count > 0; look++)
        EPCA_TRY(take_look(self, look));
    if (batch->selection.count == 0 || self->leg.end == epca_times_end(&batch->course->times))
        return close_accounts(self);
    EPCA_TRY(epca_batch_advance_to(batch, self->leg.end));
    epca_put_bytes(next_state, self->accounts, account_bytes(self));
    epca_batch_save(batch, next_state);
    return next_state->has_failed ? EPCA_NO_MEMORY(&batch->runner.error) : EPCA_OK;
}

/* ---- As bytes ---- */

static void put_results(const traveller *self, epca_writer *output) {
    size_t count = self->leg.count;
    epca_put_block(output, self->averages,
                   epca_average_count(self->scenario, self->look_count) * sizeof *self->averages);
    epca_put_block(output, self->values,
                   count * epca_values_per_replica(self->scenario, self->look_count) *
                       sizeof *self->values);
    epca_put_block(output, self->frames, count * self->look_count * self->frame_cells);
}

epca_leg epca_leg_get(epca_reader *input) {
    uint64_t words[5];
    for (size_t i = 0; i < EPCA_LENGTH(words); i++) words[i] = epca_get_word(input);
    return (epca_leg){words[0], words[1], words[2], words[3], words[4]};
}

epca_leg_output epca_leg_output_of(const epca_unit *unit) {
    epca_reader output = epca_reader_of(&unit->output);
    epca_leg_output blocks = {.state = epca_get_block(&output)};
    blocks.averages = epca_get_block(&output);
    blocks.values = epca_get_block(&output);
    blocks.frames = epca_get_block(&output);
    return blocks;
}

epca_status epca_leg_perform(const epca_course *course, const epca_scenario *scenario,
                             epca_unit *unit) {
    epca_reader input = epca_reader_of(&unit->input);
    epca_leg leg = epca_leg_get(&input);
    traveller self = {
        scenario, leg, .first_look = epca_times_before(&course->times, leg.begin),
        .observable_count = course->observable_count,
        .frame_cells = scenario->frames ? (size_t)epca_bounds_volume(&course->problem.bounds) : 0};
    self.look_count = epca_times_before(&course->times, leg.end) - self.first_look;
    epca_watch watch;
    epca_watch_init(&watch, &unit->job);
    watch.max_seconds = 0;
    epca_batch_spec spec = {EPCA_FOR_RUNS, leg.first, leg.count, leg.lanes, leg.begin};
    epca_writer next_state = {0};
    epca_status status = epca_batch_init(&self.batch, course, &spec, &watch, unit->job.threads);
    if (status == EPCA_OK) status = travel(&self, &input, &next_state);
    if (status != EPCA_OK) unit->error = self.batch.runner.error;
    epca_batch_free(&self.batch);
    epca_put_block(&unit->output, next_state.items, next_state.count);
    if (status == EPCA_OK) put_results(&self, &unit->output);
    free(next_state.items);
    free(self.accounts);
    free(self.averages);
    free(self.values);
    free(self.frames);
    return status;
}
