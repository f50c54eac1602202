#include "sampler/pipeline.h"

#include "engine/readout.h"
#include "sampler/contest.h"
#include "sampler/patience.h"
#include "sampler/plan.h"

#include <pthread.h>
#include <time.h>

/* Past this, threads share one large sample rather than make one each. */
#define AHEAD_BYTES 0x1p28

enum { TICK_NANOSECONDS = 20000000 };

typedef struct {
    epca_chunk chunk;
    size_t capacity;
    bool is_ready;
} slot;

struct epca_pipeline {
    epca_problem *problem;
    epca_digester digester;
    epca_runner runner; /* the caller's */
    epca_plan plan;
    bool is_planned, is_hopeless;
    epca_team *team; /* NULL if the caller makes the chunks */
    slot *slots;
    size_t slot_count;
    epca_status status; /* of the first failure */
    epca_error error;
    uint64_t handed_chunks, handed_samples, delivered, greatest_depth;
    double total_depth, futile_work;

    pthread_mutex_t lock; /* guards `is_ready` and the rest */
    pthread_cond_t made, released;
    uint64_t claimed_chunks, claimed_samples, released_chunks;
    bool is_closing;
};

/* ---- Making chunks ---- */

static slot *claim(epca_pipeline *self) {
    slot *next = &self->slots[self->claimed_chunks++ % self->slot_count];
    uint64_t first = self->claimed_samples, size = epca_plan_chunk_size(&self->plan, first);
    next->chunk = (epca_chunk){.first = first,
                               .count = EPCA_MIN(size, self->problem->samples - first),
                               .samples = next->chunk.samples,
                               .digest = next->chunk.digest};
    self->claimed_samples += next->chunk.count;
    return next;
}

static epca_status fill(epca_pipeline *self, slot *target, epca_runner *runner, unsigned thread) {
    epca_chunk *chunk = &target->chunk;
    EPCA_TRY(epca_runner_check_watch(runner));
    if (chunk->count > target->capacity) {
        free(chunk->samples);
        chunk->samples = malloc(chunk->count * epca_sample_stride(&self->problem->window) + 8);
        target->capacity = chunk->samples ? chunk->count : 0;
    }
    if (!chunk->digest) chunk->digest = calloc(1, self->digester.size + 1);
    if (!chunk->samples || !chunk->digest) return EPCA_NO_MEMORY(&runner->error);
    epca_status status = epca_plan_fill(&self->plan, runner, chunk);
    if (self->digester.run && chunk->delivered > 0)
        EPCA_TRY(self->digester.run(self->digester.context, thread, chunk, &runner->error));
    return status;
}

static void make(epca_pipeline *self, slot *target, epca_runner *runner, unsigned thread,
                 epca_status so_far) {
    double work = runner->engine.work;
    target->chunk.status = so_far ? so_far : fill(self, target, runner, thread);
    target->chunk.work = runner->engine.work - work;
    if (target->chunk.status) target->chunk.error = runner->error;
}

static void make_chunks(void *context, unsigned member) {
    epca_pipeline *self = context;
    epca_runner runner;
    epca_status status = epca_runner_init(&runner, self->problem, false);
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing && self->claimed_samples < self->problem->samples) {
        if (self->claimed_chunks - self->released_chunks == self->slot_count) {
            pthread_cond_wait(&self->released, &self->lock);
            continue;
        }
        slot *target = claim(self);
        pthread_mutex_unlock(&self->lock);
        make(self, target, &runner, member, status);
        pthread_mutex_lock(&self->lock);
        target->is_ready = true;
        pthread_cond_signal(&self->made);
    }
    pthread_mutex_unlock(&self->lock);
    epca_runner_free(&runner);
}

/* ---- Starting and stopping ---- */

/* How many threads make chunks of their own; with 1, the caller does, and may share its steps. */
static unsigned count_makers(const epca_pipeline *self) {
    const epca_problem *problem = self->problem;
    const epca_search *search = &self->plan.search;
    size_t size = epca_plan_chunk_size(&self->plan, 0);
    unsigned makers = (unsigned)EPCA_MIN(epca_divide_up(problem->samples, size), problem->threads);
    epca_bounds base = search->cone_depth ? epca_cone_bounds(&problem->cone, search->first_depth)
                                          : problem->system.cells;
    double cells = epca_bounds_volume(&base);
    bool can_share = problem->system.shape != EPCA_ON_LIST &&
                     epca_engine_shares_steps(cells * (double)search->lanes);
    return can_share && (makers < problem->threads || makers * cells > AHEAD_BYTES) ? 1 : makers;
}

static epca_status start(epca_pipeline *self) {
    EPCA_TRY(epca_hold_contest(self->problem, &self->plan, &self->runner.error));
    EPCA_TRY(epca_runner_init(&self->runner, self->problem, true));

    self->is_planned = true;
    epca_watch_end_pilot(&self->problem->watch);
    unsigned makers = count_makers(self);
    size_t slot_count = makers == 1 ? 1 : 2 * (size_t)makers + 1;
    self->slots = EPCA_NEW(slot, slot_count);
    if (!self->slots) return EPCA_NO_MEMORY(&self->runner.error);
    self->slot_count = slot_count;
    if (makers == 1) return EPCA_OK;
    EPCA_TRY(epca_team_new(makers, &self->team, &self->runner.error));
    epca_team_start(self->team, make_chunks, self);
    return EPCA_OK;
}

static void stop(epca_pipeline *self) {
    if (!self->team) return;
    atomic_store(&self->problem->watch.stop, EPCA_INTERRUPTED);
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->released);
    pthread_mutex_unlock(&self->lock);
    epca_team_wait(self->team);
    epca_team_free(self->team);
    self->team = NULL;
}

epca_pipeline *epca_pipeline_new(epca_problem *problem, epca_digester digester) {
    epca_pipeline *self = EPCA_NEW(epca_pipeline, 1);
    if (!self) return NULL;
    *self = (epca_pipeline){.problem = problem,
                            .digester = digester,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .made = PTHREAD_COND_INITIALIZER,
                            .released = PTHREAD_COND_INITIALIZER};
    return self;
}

void epca_pipeline_free(epca_pipeline *self) {
    if (!self) return;
    stop(self);
    for (size_t i = 0; i < self->slot_count; i++) {
        free(self->slots[i].chunk.samples);
        free(self->slots[i].chunk.digest);
    }
    free(self->slots);
    epca_runner_free(&self->runner);
    free(self);
}

/* ---- Handing over ---- */

/* Releases the chunk before. Waits for a short while only, so that the watch keeps ticking. */
static bool wait_briefly(epca_pipeline *self, slot *next) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&self->lock);
    if (self->released_chunks < self->handed_chunks) pthread_cond_signal(&self->released);
    self->released_chunks = self->handed_chunks;
    if (!next->is_ready) pthread_cond_timedwait(&self->made, &self->lock, &until);
    bool is_ready = next->is_ready;
    next->is_ready = false;
    pthread_mutex_unlock(&self->lock);
    return is_ready;
}

static const epca_chunk *obtain(epca_pipeline *self) {
    slot *next = &self->slots[self->handed_chunks % self->slot_count];
    if (self->team) {
        do epca_watch_tick(&self->problem->watch);
        while (!wait_briefly(self, next));
    } else {
        make(self, claim(self), &self->runner, 0, EPCA_OK);
    }
    self->handed_chunks++;
    return &next->chunk;
}

static void record_failure(epca_pipeline *self, epca_status status, const epca_error *error) {
    if (self->status != EPCA_OK && status == EPCA_NO_ANSWER) return;
    self->status = status;
    self->error = *error;
}

/* After a sample meets --max-depth the others still narrow an estimate's bounds, so they are tried
 * for as long as the default budget of work lasts. */
static void account_for(epca_pipeline *self, const epca_chunk *chunk) {
    self->handed_samples += chunk->count;
    if (chunk->status) record_failure(self, chunk->status, &chunk->error);
    if (self->status) self->futile_work += chunk->work;
    self->is_hopeless =
        (chunk->status && !(chunk->status == EPCA_NO_ANSWER && chunk->only_met_max_depth)) ||
        self->futile_work > EPCA_WORK_BUDGET;
    if (chunk->delivered == 0) return;
    self->delivered += chunk->delivered;
    self->total_depth += chunk->total_depth;
    self->greatest_depth = EPCA_MAX(self->greatest_depth, chunk->greatest_depth);
}

epca_status epca_pipeline_next(epca_pipeline *self, const epca_chunk **chunk, epca_error *error) {
    *chunk = NULL;
    if (!self->is_planned && !self->is_hopeless) {
        epca_status status = start(self);
        if (status) record_failure(self, status, &self->runner.error);
        self->is_hopeless = status != EPCA_OK;
    }
    if (self->is_hopeless || self->handed_samples == self->problem->samples) {
        stop(self);
        if (self->status && error) *error = self->error;
        return self->status;
    }
    *chunk = obtain(self);
    account_for(self, *chunk);
    return EPCA_OK;
}

epca_report epca_pipeline_report(const epca_pipeline *self) {
    epca_report report = {.method = epca_method_name(epca_method_of(self->problem->bound)),
                          .unresolved = self->problem->samples - self->delivered,
                          .greatest_depth = self->greatest_depth};
    if (self->is_planned) report.scheme = self->plan.reads_once ? "read-once" : "backward";
    if (self->delivered > 0) report.mean_depth = self->total_depth / (double)self->delivered;
    report.absorbing = self->plan.is_absorbed && report.unresolved == 0;
    return report;
}
