/* The experiment that runs a scenario's replicas forward, leg by leg. */
#include "estimate/estimator.h"
#include "model/identity.h"
#include "simulate/journal.h"
#include "simulate/relay.h"

#include <inttypes.h>
#include <math.h>

/* Past this, threads share the steps of one batch rather than take a batch each. */
#define BYTES_AT_ONCE 0x1p30

typedef struct {
    epca_experiment base;
    const epca_model *model;
    epca_scenario scenario;
    epca_history *history;
    epca_course course; /* only while the experiment is prepared */
    epca_relay relay;
    epca_journal journal;
    uint64_t frame_count; /* handed over so far */
} simulation;

/* ---- Performing ---- */

static epca_status prepare(epca_experiment *base, epca_unit *unit) {
    simulation *self = (simulation *)base;
    return epca_course_init(&self->course, self->model, &unit->job, &self->scenario, &unit->error);
}

static epca_status perform(epca_experiment *base, epca_unit *unit) {
    const simulation *self = (simulation *)base;
    return epca_leg_perform(&self->course, &self->scenario, unit);
}

static void release(epca_experiment *base) {
    epca_course_free(&((simulation *)base)->course);
}

/* ---- Frames. With a checkpoint they are logged, and a resumed run hands them over again. ---- */

static epca_status hand_over_frame(simulation *self, const uint8_t *states, epca_error *error) {
    const epca_times *times = &self->journal.times;
    epca_frame frame = {self->frame_count / times->count,
                        epca_time_at(times, self->frame_count % times->count), states};
    self->frame_count++;
    if (self->scenario.frames(&frame, self->scenario.frame_context)) return EPCA_OK;
    return EPCA_FAIL(error, EPCA_INTERRUPTED, "interrupted");
}

static epca_status accept_frames(simulation *self, epca_reader frames, epca_error *error) {
    if (self->base.log) EPCA_TRY(epca_log_append(self->base.log, frames.at, frames.left, error));
    while (frames.left > 0)
        EPCA_TRY(hand_over_frame(self, epca_get_bytes(&frames, self->history->cell_count), error));
    return EPCA_OK;
}

static epca_status replay_frames(simulation *self, epca_error *error) {
    const epca_times *times = &self->journal.times;
    epca_leg frontier = epca_relay_frontier(&self->relay);
    uint64_t count = frontier.first * times->count + epca_times_before(times, frontier.begin);
    size_t cells = self->history->cell_count;
    uint8_t *states = malloc(cells);
    epca_status status = states ? EPCA_OK : EPCA_NO_MEMORY(error);
    while (status == EPCA_OK && self->frame_count < count) {
        status = epca_log_read(self->base.log, self->frame_count * cells, states, cells, error);
        if (status == EPCA_OK) status = hand_over_frame(self, states, error);
    }
    free(states);
    if (status == EPCA_OK) self->base.log->size = count * cells;
    return status;
}

/* ---- Issuing and accepting ---- */

static void note_progress(simulation *self) {
    epca_leg frontier = epca_relay_frontier(&self->relay);
    self->base.finished = epca_relay_steps_done(&self->relay);
    self->base.is_over = frontier.first == self->relay.replicas;
    snprintf(self->base.remark, sizeof self->base.remark,
             "%" PRIu64 " replicas, and %" PRIu64 " steps in all", frontier.first,
             self->base.finished);
}

static bool issue(epca_experiment *base, epca_writer *input) {
    return epca_relay_issue(&((simulation *)base)->relay, input);
}

static epca_status accept(epca_experiment *base, epca_unit *unit, epca_error *error) {
    simulation *self = (simulation *)base;
    epca_reader input = epca_reader_of(&unit->input);
    epca_leg leg = epca_leg_get(&input);
    epca_leg_output output = epca_leg_output_of(unit);
    EPCA_TRY(accept_frames(self, output.frames, error));
    if (!epca_relay_accept(&self->relay, &leg, output.state)) return EPCA_NO_MEMORY(error);
    epca_journal_add(&self->journal, &leg, output);
    note_progress(self);
    return EPCA_OK;
}

static void save(const epca_experiment *base, epca_writer *state) {
    const simulation *self = (const simulation *)base;
    epca_relay_save(&self->relay, state);
    epca_journal_save(&self->journal, self->relay.begun, state);
}

static epca_status restore(epca_experiment *base, epca_reader *state, epca_error *error) {
    simulation *self = (simulation *)base;
    bool has_dropped_batch;
    EPCA_TRY(epca_relay_restore(&self->relay, state, &has_dropped_batch, error));
    epca_journal_restore(&self->journal, state);
    if (has_dropped_batch) epca_journal_drop_last_batch(&self->journal);
    note_progress(self);
    return self->scenario.frames && !state->has_failed ? replay_frames(self, error) : EPCA_OK;
}

static void conclude(epca_experiment *base) {
    const simulation *self = (simulation *)base;
    self->history->rows = epca_journal_rows(&self->journal);
    if (self->history->rows)
        self->history->row_count = self->journal.row_count;
    else
        base->status = EPCA_NO_MEMORY(&base->error);
}

static void free_simulation(epca_experiment *base) {
    simulation *self = (simulation *)base;
    epca_relay_free(&self->relay);
    epca_journal_free(&self->journal);
    free(self);
}

static const epca_experiment_type SIMULATING = {issue,   accept,  save,     restore,        prepare,
                                                perform, release, conclude, free_simulation};

/* ---- Setting up ---- */

static uint64_t identify(const epca_model *model, const epca_job *job,
                         const epca_scenario *scenario) {
    const uint64_t numbers[] = {scenario->steps,        scenario->first_time,
                                scenario->every,        scenario->per_decade,
                                scenario->recording,    scenario->frames != NULL,
                                scenario->change_count, scenario->question.count};
    uint64_t hash = epca_identify_text(epca_identify(model, job), "simulate");
    hash = epca_hash(hash, numbers, sizeof numbers);
    hash = epca_identify_text(epca_identify_text(hash, scenario->start), scenario->condition);
    hash = epca_hash(hash, scenario->configurations,
                     scenario->configuration_count * scenario->configuration_cells);
    for (size_t i = 0; i < scenario->change_count; i++)
        hash = epca_identify_text(hash, scenario->changes[i]);
    for (size_t i = 0; i < scenario->question.count; i++)
        hash = epca_identify_text(hash, scenario->question.observables[i]);
    return hash;
}

static epca_status check_scenario(epca_scenario *scenario, uint64_t replicas, epca_error *error) {
    bool stops = scenario->recording == EPCA_STOPPING_TIMES;
    if (scenario->recording > EPCA_STOPPING_TIMES) return EPCA_REFUSE(error, "unknown recording");
    if (scenario->question.distance > 0)
        return EPCA_REFUSE(error, "a forward run takes no correlation");
    if (stops && !scenario->condition) return EPCA_REFUSE(error, "stopping times need a condition");
    if (stops && scenario->frames)
        return EPCA_REFUSE(error, "replicas that stop have stopping times, but no frames");
    if ((double)replicas * (double)scenario->steps > 0x1p60)
        return EPCA_REFUSE(error, "the replicas times the steps pass the limit of 2^60");
    if (scenario->configuration_count > 1 && scenario->configuration_count < replicas)
        return EPCA_REFUSE(error,
                           "the start has %zu configurations for %" PRIu64
                           " replicas; give one for all, or one for each",
                           scenario->configuration_count, replicas);
    return epca_check_level(&scenario->question.level, error);
}

static epca_status lay_out(simulation *self, const epca_course *course, epca_error *error) {
    const epca_problem *problem = &course->problem;
    *self->history =
        (epca_history){epca_bounds_to_region(&problem->bounds, problem->system.dimension),
                       (size_t)epca_bounds_volume(&problem->bounds), course->times.count,
                       .has_unknown = course->start.has_unknown};
    epca_relay_init(&self->relay, course, &self->scenario);
    self->base.wanted = problem->samples * (self->relay.end - 1);
    self->base.most_under_way = (size_t)ceil(BYTES_AT_ONCE / self->relay.leg_bytes);
    self->base.identity = identify(self->model, &self->base.job, &self->scenario);
    EPCA_TRY(epca_problem_check_memory(problem, self->relay.leg_bytes, error));
    return epca_journal_init(&self->journal, course, &self->scenario, error);
}

/* The course is made here for its shape and its faults, and again by each rank that needs it. */
static epca_status new_simulation(const epca_model *model, const epca_job *job,
                                  const epca_scenario *scenario, epca_history *history,
                                  epca_experiment **made, epca_error *error) {
    *history = (epca_history){0};
    simulation *self = EPCA_NEW(simulation, 1);
    if (!self) return EPCA_NO_MEMORY(error);
    *self = (simulation){{.type = &SIMULATING, .job = *job, .task = "simulating"},
                         model,
                         *scenario,
                         .history = history};
    epca_course course = {0};
    epca_status status = check_scenario(&self->scenario, job->samples, error);
    if (status == EPCA_OK) status = epca_course_init(&course, model, job, scenario, error);
    if (status == EPCA_OK) status = lay_out(self, &course, error);
    epca_course_free(&course);
    if (status == EPCA_OK)
        *made = &self->base;
    else
        free_simulation(&self->base);
    return status;
}

epca_status epca_study_add_simulation(epca_study *self, const epca_model *model,
                                      const epca_job *job, const epca_scenario *scenario,
                                      epca_history *history, epca_error *error) {
    epca_experiment *experiment;
    EPCA_TRY(new_simulation(model, job, scenario, history, &experiment, error));
    return epca_study_add(self, experiment, error);
}

epca_status epca_simulate(const epca_model *model, const epca_job *job,
                          const epca_scenario *scenario, epca_history *history, epca_error *error) {
    epca_experiment *experiment;
    EPCA_TRY(new_simulation(model, job, scenario, history, &experiment, error));
    return epca_run_alone(job, experiment, error);
}
