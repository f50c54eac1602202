/* Shares the threads and ranks among a study's experiments, and watches over them. */
#include "base/clock.h"
#include "base/integer.h"
#include "model/identity.h"
#include "schedule/ranks.h"

#include <math.h>

/* Units this short are sent ahead, to hide the journey. Longer ones would be missed elsewhere. */
#define QUICK_SECONDS 0.05

#define WAIT_SECONDS 0.02

/* For each thread, how many units an experiment may run ahead of its slowest. */
enum { AHEAD_PER_THREAD = 4 };

struct epca_study {
    epca_job job;
    epca_experiments experiments, open;
    size_t opened_count, closed_count, turn;
    epca_workshop workshop;
    epca_ranks ranks;
    epca_checkpoint checkpoint;
    bool has_begun;
    epca_status status;
    epca_error error;
    uint64_t resumed;
    double started, sampling_started, reported;
};

/* ---- Watching ---- */

static epca_progress sum_progress(epca_study *self) {
    epca_progress all = {.resumed = self->resumed,
                         .points = self->experiments.count,
                         .finished_points = self->closed_count,
                         .pilot_unknown = 1};
    for (size_t i = 0; i < self->experiments.count; i++) {
        const epca_experiment *each = self->experiments.items[i];
        all.finished += each->finished;
        all.wanted += each->is_over ? each->finished : each->wanted;
        all.task = each->task;
        for (const epca_unit *unit = each->oldest; unit && !each->is_over; unit = unit->younger) {
            epca_progress own = epca_workshop_progress(&self->workshop, unit);
            if (own.task && all.points == 1 && each->wanted == 0) return own;
            all.finished += each->wanted > 0 ? own.finished : 0;
            all.pilot_depth = own.pilot_depth, all.pilot_unknown = own.pilot_unknown;
        }
    }
    return all;
}

static void stop(epca_study *self, epca_status status) {
    if (self->status == EPCA_OK) self->status = status;
    for (size_t i = 0; i < self->open.count; i++) epca_wind_up(self->open.items[i]);
}

static void tick(void *context) {
    epca_study *self = context;
    double time = epca_now();
    if (self->status == EPCA_OK && time >= self->checkpoint.due) {
        epca_status saved =
            epca_checkpoint_save(&self->checkpoint, &self->experiments, &self->error);
        if (saved != EPCA_OK) stop(self, saved);
    }
    if (self->status || !self->job.progress || time - self->reported < EPCA_REPORT_SECONDS) return;
    self->reported = time;
    epca_progress progress = sum_progress(self);
    progress.seconds = time - self->started;
    progress.sampling_seconds = self->sampling_started > 0 ? time - self->sampling_started : 0;
    if (!self->job.progress(&progress, self->job.context))
        stop(self, EPCA_FAIL(&self->error, EPCA_INTERRUPTED, "interrupted"));
}

/* ---- Handing out ---- */

static size_t count_threads(const epca_study *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->ranks.count; i++) count += self->ranks.ranks[i].threads;
    return count;
}

/* A rank with an idle thread, or else one that may have a unit waiting; or else the count. */
static size_t find_room(epca_study *self) {
    epca_rank *ranks = self->ranks.ranks;
    ranks[0].load = self->workshop.load;
    for (size_t i = 0; i < self->ranks.count; i++)
        if (ranks[i].load < ranks[i].threads) return i;
    if (!self->ranks.cluster)
        return self->workshop.size > 1 && ranks[0].load < 2 * ranks[0].threads ? 0 : 1;
    for (size_t i = 0; i < self->ranks.count; i++)
        if (ranks[i].is_quick && ranks[i].load < 3 * ranks[i].threads) return i;
    return self->ranks.count;
}

/* Leaves `unit` NULL if the experiment has none ready. */
static epca_status ask(epca_study *self, epca_experiment *experiment, epca_unit **unit) {
    size_t most = AHEAD_PER_THREAD * count_threads(self);
    if (experiment->most_under_way > 0) most = EPCA_MIN(most, experiment->most_under_way);
    if (experiment->is_over || experiment->under_way >= most) return EPCA_OK;
    *unit = epca_workshop_new_unit(&self->workshop, experiment);
    if (!*unit) return EPCA_NO_MEMORY(&self->error);
    if (experiment->type->issue(experiment, &(*unit)->input)) {
        if (self->sampling_started == 0 && !experiment->is_piloting)
            self->sampling_started = epca_now();
        return (*unit)->input.has_failed ? EPCA_NO_MEMORY(&self->error) : EPCA_OK;
    }
    epca_workshop_retire(&self->workshop, *unit);
    *unit = NULL;
    experiment->is_over = experiment->under_way == 0;
    return EPCA_OK;
}

/* As many experiments are open as there are threads, so that long pilot runs begin early. They take
 * turns, and another opens whenever none has work to give. */
static epca_status next_unit(epca_study *self, epca_unit **unit) {
    *unit = NULL;
    bool may_open = self->opened_count < self->experiments.count;
    bool wants_more = may_open && self->open.count < count_threads(self);
    for (size_t i = 0; !wants_more && !*unit && i < self->open.count; i++)
        EPCA_TRY(ask(self, self->open.items[self->turn++ % self->open.count], unit));
    while (!*unit && self->opened_count < self->experiments.count) {
        epca_experiment *next = self->experiments.items[self->opened_count++];
        self->open.items[self->open.count++] = next;
        EPCA_TRY(ask(self, next, unit));
    }
    return EPCA_OK;
}

static epca_status hand_out(epca_study *self) {
    for (size_t rank; (rank = find_room(self)) < self->ranks.count;) {
        epca_unit *unit;
        EPCA_TRY(next_unit(self, &unit));
        if (!unit) break;
        if (rank == 0)
            epca_workshop_give(&self->workshop, unit);
        else
            EPCA_TRY(epca_ranks_send(&self->ranks, (unsigned)rank, unit, &self->error));
    }
    return EPCA_OK;
}

/* ---- Taking back ---- */

/* An experiment's clock runs only while some unit of it does. */
static epca_status collect(epca_study *self) {
    epca_unit *unit;
    EPCA_TRY(epca_ranks_collect(&self->ranks, &unit, &self->error));
    double seconds = self->ranks.cluster ? EPCA_POLL_SECONDS : WAIT_SECONDS;
    if (!unit) EPCA_TRY(epca_workshop_collect(&self->workshop, seconds, &unit, &self->error));
    if (!unit) return EPCA_OK;
    unit->is_done = true;
    epca_experiment *owner = unit->experiment;
    double taken = unit->ended - unit->started;
    owner->seconds = fmax(owner->seconds + fmin(taken, fmax(unit->ended - owner->busy_until, 0)),
                          unit->seconds_before + taken);
    owner->busy_until = fmax(owner->busy_until, unit->ended);
    self->ranks.ranks[unit->rank].is_quick = taken < QUICK_SECONDS;
    return EPCA_OK;
}

static epca_status accept(epca_study *self, epca_experiment *experiment, epca_unit *unit) {
    epca_status status = unit->status;
    if (status == EPCA_OK || status == EPCA_NO_ANSWER) {
        status = experiment->type->accept(experiment, unit, &self->error);
        self->checkpoint.is_behind |= status == EPCA_OK;
    } else {
        experiment->status = status, experiment->error = unit->error, experiment->is_over = true;
        status = EPCA_OK;
    }
    epca_workshop_retire(&self->workshop, unit);
    return status;
}

/* Closes the experiment at this place among the open ones, once its units are back. */
static epca_status wind_up(epca_study *self, size_t place, bool *has_moved) {
    epca_experiment *experiment = self->open.items[place];
    if (!experiment->is_winding_up)
        EPCA_TRY(epca_ranks_wind_up(&self->ranks, experiment, &self->error));
    experiment->is_winding_up = true;
    while (experiment->oldest && experiment->oldest->is_done)
        epca_workshop_retire(&self->workshop, experiment->oldest);
    epca_wind_up(experiment);
    if (experiment->oldest) return EPCA_OK;
    bool has_results = experiment->status == EPCA_OK || experiment->status == EPCA_NO_ANSWER;
    if (has_results && experiment->type->conclude) experiment->type->conclude(experiment);
    self->open.items[place] = self->open.items[--self->open.count];
    self->closed_count++;
    *has_moved = true;
    return EPCA_OK;
}

static epca_status accept_one(epca_study *self, bool *has_moved) {
    for (size_t i = 0; i < self->open.count && !*has_moved; i++) {
        epca_experiment *each = self->open.items[i];
        if (each->is_over) {
            EPCA_TRY(wind_up(self, i, has_moved));
        } else if (each->oldest && each->oldest->is_done) {
            *has_moved = true;
            EPCA_TRY(accept(self, each, each->oldest));
        }
    }
    return EPCA_OK;
}

/* ---- Running ---- */

static bool is_finished(const epca_study *self) {
    return self->closed_count == self->experiments.count;
}

static epca_status begin(epca_study *self) {
    self->has_begun = true;
    self->started = self->reported = epca_now();
    if (!EPCA_RESERVE(&self->open, self->experiments.count)) return EPCA_NO_MEMORY(&self->error);
    EPCA_TRY(epca_ranks_init(&self->ranks, self->job.cluster, &self->experiments, &self->error));
    self->ranks.ranks[0].threads = self->workshop.size;
    if (!self->ranks.cluster) self->workshop.tick = tick, self->workshop.context = self;
    if (self->ranks.cluster && self->ranks.cluster->rank > 0) {
        EPCA_TRY(epca_ranks_serve(&self->ranks, &self->workshop, &self->error));
        return EPCA_FAIL(&self->error, EPCA_INTERRUPTED, "rank 0 has the results");
    }
    if (self->job.checkpoint)
        EPCA_TRY(
            epca_checkpoint_open(&self->checkpoint, &self->job, &self->experiments, &self->error));
    for (size_t i = 0; i < self->experiments.count; i++)
        self->resumed += self->experiments.items[i]->finished;
    return EPCA_OK;
}

static epca_status advance(epca_study *self) {
    if (!self->has_begun) EPCA_TRY(begin(self));
    for (bool has_moved = false; !has_moved && !is_finished(self) && self->status == EPCA_OK;) {
        EPCA_TRY(hand_out(self));
        EPCA_TRY(accept_one(self, &has_moved));
        if (!has_moved) EPCA_TRY(collect(self));
        tick(self);
    }
    return EPCA_OK;
}

epca_status epca_study_advance(epca_study *self, bool *is_over, epca_error *error) {
    if (self->status == EPCA_OK) {
        epca_status status = advance(self);
        if (status != EPCA_OK) stop(self, status);
        if (is_finished(self) || self->status == EPCA_INTERRUPTED) {
            status = epca_checkpoint_save(&self->checkpoint, &self->experiments, &self->error);
            if (status != EPCA_OK) self->status = status;
        }
    }
    *is_over = is_finished(self);
    if (self->status != EPCA_OK && error) *error = self->error;
    return self->status;
}

epca_status epca_study_run(epca_study *self, epca_error *error) {
    for (bool is_over = false; !is_over;) EPCA_TRY(epca_study_advance(self, &is_over, error));
    return EPCA_OK;
}

epca_status epca_study_outcome(const epca_study *self, size_t point, epca_error *error) {
    const epca_experiment *experiment = self->experiments.items[point];
    if (experiment->status != EPCA_OK && error) *error = experiment->error;
    return experiment->status;
}

epca_status epca_run_alone(const epca_job *job, epca_experiment *experiment, epca_error *error) {
    epca_study *study;
    epca_status status = epca_study_new(job, &study, error);
    if (status == EPCA_OK)
        status = epca_study_add(study, experiment, error);
    else if (experiment)
        experiment->type->free(experiment);
    if (status == EPCA_OK) status = epca_study_run(study, error);
    if (status == EPCA_OK) status = epca_study_outcome(study, 0, error);
    epca_study_free(study);
    return status;
}

epca_status epca_study_new(const epca_job *job, epca_study **study, epca_error *error) {
    *study = NULL;
    EPCA_TRY(epca_check_threads(job->threads, error));
    epca_study *self = *study = EPCA_NEW(epca_study, 1);
    if (!self) return EPCA_NO_MEMORY(error);
    self->job = *job;
    epca_workshop_init(&self->workshop, epca_thread_count(job->threads));
    return EPCA_OK;
}

epca_status epca_study_add(epca_study *self, epca_experiment *experiment, epca_error *error) {
    if (!experiment) return EPCA_NO_MEMORY(error);
    experiment->index = self->experiments.count;
    experiment->worker_count = self->workshop.size;
    experiment->preparing = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    /* A checkpoint has one seed. */
    if (experiment->job.seed != self->job.seed)
        experiment->identity = epca_identify_word(experiment->identity, experiment->job.seed);
    if (!self->has_begun && EPCA_PUSH(&self->experiments, experiment)) return EPCA_OK;
    experiment->type->free(experiment);
    return self->has_begun ? EPCA_REFUSE(error, "the study has already begun")
                           : EPCA_NO_MEMORY(error);
}

void epca_study_free(epca_study *self) {
    if (!self) return;
    for (size_t i = 0; i < self->experiments.count; i++) epca_wind_up(self->experiments.items[i]);
    /* A caller that stops reading keeps what has been done. */
    if (self->status == EPCA_OK) epca_checkpoint_save(&self->checkpoint, &self->experiments, NULL);
    epca_workshop_dismiss(&self->workshop);
    for (size_t i = 0; i < self->experiments.count; i++) {
        epca_experiment *each = self->experiments.items[i];
        while (each->oldest) epca_workshop_retire(&self->workshop, each->oldest);
        epca_wind_up(each);
        each->type->free(each);
    }
    epca_workshop_free(&self->workshop);
    epca_ranks_free(&self->ranks);
    epca_checkpoint_free(&self->checkpoint);
    free(self->experiments.items);
    free(self->open.items);
    free(self);
}
