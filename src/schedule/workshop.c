#include "schedule/workshop.h"

#include "base/clock.h"
#include "base/integer.h"

static void join_line(epca_line *line, epca_unit *unit) {
    unit->next_in_line = NULL;
    *(line->first ? &line->last->next_in_line : &line->first) = unit;
    line->last = unit;
}

static epca_unit *leave_line(epca_line *line) {
    epca_unit *unit = line->first;
    if (unit) line->first = unit->next_in_line;
    return unit;
}

/* ---- Units ---- */

static bool relay_progress(const epca_progress *progress, void *context) {
    epca_unit *unit = context;
    epca_workshop *self = unit->workshop;
    pthread_mutex_lock(&self->lock);
    unit->latest = *progress;
    bool is_on_caller = !self->team;
    pthread_mutex_unlock(&self->lock);
    if (is_on_caller) self->tick(self->context);
    return !atomic_load(&unit->is_cancelled);
}

epca_unit *epca_workshop_new_unit(epca_workshop *self, epca_experiment *experiment) {
    epca_unit *unit = self->spare.first ? leave_line(&self->spare) : EPCA_NEW(epca_unit, 1);
    if (!unit) return NULL;
    *unit = (epca_unit){.input = {unit->input.items, .capacity = unit->input.capacity},
                        .output = {unit->output.items, .capacity = unit->output.capacity},
                        .job = experiment->job,
                        .seconds_before = experiment->seconds,
                        .experiment = experiment,
                        .workshop = self,
                        .latest.pilot_unknown = 1};
    unit->job.progress = relay_progress;
    unit->job.context = unit;
    unit->job.checkpoint = NULL;
    unit->job.cluster = NULL;
    *(experiment->oldest ? &experiment->youngest->younger : &experiment->oldest) = unit;
    experiment->youngest = unit;
    experiment->under_way++;
    return unit;
}

void epca_workshop_retire(epca_workshop *self, epca_unit *unit) {
    epca_experiment *experiment = unit->experiment;
    epca_unit *older = NULL;
    for (epca_unit *each = experiment->oldest; each != unit; each = each->younger) older = each;
    *(older ? &older->younger : &experiment->oldest) = unit->younger;
    if (experiment->youngest == unit) experiment->youngest = older;
    experiment->under_way--;
    join_line(&self->spare, unit);
}

void epca_wind_up(epca_experiment *experiment) {
    for (epca_unit *unit = experiment->oldest; unit; unit = unit->younger)
        atomic_store(&unit->is_cancelled, true);
    if (experiment->oldest || !experiment->is_prepared) return;
    experiment->is_prepared = false;
    if (experiment->type->release) experiment->type->release(experiment);
}

static epca_status prepare(epca_experiment *experiment, epca_unit *unit) {
    pthread_mutex_lock(&experiment->preparing);
    if (!experiment->is_prepared && experiment->type->prepare) {
        experiment->preparation = experiment->type->prepare(experiment, unit);
        experiment->preparation_error = unit->error;
    }
    experiment->is_prepared = true;
    pthread_mutex_unlock(&experiment->preparing);
    if (experiment->preparation != EPCA_OK) unit->error = experiment->preparation_error;
    return experiment->preparation;
}

/* Performs the first unit that waits. The lock is held before and after. */
static void perform_next(epca_workshop *self, unsigned worker) {
    epca_unit *unit = leave_line(&self->waiting);
    unit->job.threads = (unsigned)EPCA_MAX(self->size / self->unfinished, 1);
    pthread_mutex_unlock(&self->lock);
    epca_experiment *experiment = unit->experiment;
    unit->worker = worker;
    unit->started = epca_now();
    unit->status = atomic_load(&unit->is_cancelled) ? EPCA_INTERRUPTED : prepare(experiment, unit);
    if (unit->status == EPCA_OK) unit->status = experiment->type->perform(experiment, unit);
    if (unit->output.has_failed) unit->status = EPCA_NO_MEMORY(&unit->error);
    unit->ended = epca_now();
    pthread_mutex_lock(&self->lock);
    self->unfinished--;
    join_line(&self->done, unit);
    pthread_cond_signal(&self->has_result);
}

/* ---- Threads ---- */

static void work(void *context, unsigned member) {
    epca_workshop *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        if (self->waiting.first)
            perform_next(self, member);
        else
            pthread_cond_wait(&self->has_work, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
}

void epca_workshop_init(epca_workshop *self, unsigned size) {
    *self = (epca_workshop){.size = size,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_work = PTHREAD_COND_INITIALIZER,
                            .has_result = PTHREAD_COND_INITIALIZER};
}

void epca_workshop_dismiss(epca_workshop *self) {
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->has_work);
    pthread_mutex_unlock(&self->lock);
    if (self->team) epca_team_wait(self->team);
    epca_team_free(self->team);
    self->team = NULL;
}

void epca_workshop_free(epca_workshop *self) {
    for (epca_unit *unit; (unit = leave_line(&self->spare));) {
        free(unit->input.items);
        free(unit->output.items);
        free(unit);
    }
}

void epca_workshop_give(epca_workshop *self, epca_unit *unit) {
    join_line(&self->given, unit);
    self->load++;
}

static void wait_for_result(epca_workshop *self, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)(seconds * 1e9);
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&self->has_result, &self->lock, &until);
}

epca_status epca_workshop_collect(epca_workshop *self, double seconds, epca_unit **unit,
                                  epca_error *error) {
    /* A small job is over before threads would have started. */
    if (!self->team && self->load > (self->tick ? 1 : 0)) {
        EPCA_TRY(epca_team_new(self->size, &self->team, error));
        epca_team_start(self->team, work, self);
    }
    pthread_mutex_lock(&self->lock);
    for (; self->given.first; self->unfinished++) {
        join_line(&self->waiting, leave_line(&self->given));
        pthread_cond_signal(&self->has_work);
    }
    if (!self->team && self->waiting.first) perform_next(self, 0);
    if (!self->done.first && seconds > 0) wait_for_result(self, seconds);
    *unit = leave_line(&self->done);
    pthread_mutex_unlock(&self->lock);
    self->load -= *unit != NULL;
    return EPCA_OK;
}

epca_progress epca_workshop_progress(epca_workshop *self, const epca_unit *unit) {
    pthread_mutex_lock(&self->lock);
    epca_progress latest = unit->latest;
    pthread_mutex_unlock(&self->lock);
    return latest;
}
