#include "engine/team.h"

#include "base/array.h"
#include "base/integer.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

struct epca_team {
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    pthread_t *threads;
    unsigned size, arrived, busy;
    uint64_t round;
    epca_task *task; /* NULL tells the members to leave */
    void *context;
};

static unsigned usable_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

epca_status epca_check_threads(unsigned wanted, epca_error *error) {
    if (wanted <= EPCA_MAX_THREADS) return EPCA_OK;
    return EPCA_REFUSE(error, "a job may use %d threads at most", EPCA_MAX_THREADS);
}

unsigned epca_thread_count(unsigned wanted) {
    if (wanted > 0) return wanted;
    unsigned cores = usable_cores();
    return EPCA_MIN(cores, EPCA_MAX_THREADS);
}

static void *serve(void *argument) {
    epca_team *self = argument;
    pthread_mutex_lock(&self->lock);
    unsigned member = self->arrived++;
    for (uint64_t round = 0;; round++) {
        while (self->round == round) pthread_cond_wait(&self->started, &self->lock);
        if (!self->task) break;
        pthread_mutex_unlock(&self->lock);
        self->task(self->context, member);
        pthread_mutex_lock(&self->lock);
        if (--self->busy == 0) pthread_cond_signal(&self->finished);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

epca_status epca_team_new(unsigned size, epca_team **team, epca_error *error) {
    epca_team *self = EPCA_NEW(epca_team, 1);
    if (!self) return EPCA_NO_MEMORY(error);
    *self = (epca_team){.lock = PTHREAD_MUTEX_INITIALIZER,
                        .started = PTHREAD_COND_INITIALIZER,
                        .finished = PTHREAD_COND_INITIALIZER,
                        .threads = EPCA_NEW(pthread_t, size)};
    while (self->threads && self->size < size &&
           pthread_create(&self->threads[self->size], NULL, serve, self) == 0)
        self->size++;
    if (self->size < size) {
        epca_team_free(self);
        return EPCA_FAIL(error, EPCA_SYSTEM_ERROR, "cannot start %u threads", size);
    }
    *team = self;
    return EPCA_OK;
}

void epca_team_start(epca_team *self, epca_task *task, void *context) {
    pthread_mutex_lock(&self->lock);
    self->task = task;
    self->context = context;
    self->busy = self->size;
    self->round++;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_broadcast(&self->started);
}

void epca_team_wait(epca_team *self) {
    pthread_mutex_lock(&self->lock);
    while (self->busy > 0) pthread_cond_wait(&self->finished, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

void epca_team_free(epca_team *self) {
    if (!self) return;
    epca_team_start(self, NULL, NULL);
    for (unsigned i = 0; i < self->size; i++) pthread_join(self->threads[i], NULL);
    free(self->threads);
    free(self);
}
