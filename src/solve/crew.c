#include "solve/crew.h"

#include <stdatomic.h>

#include "base/integer.h"

/* In operations: what repays waking the threads, and what each takes at a time. */
enum { WORTH_SHARING = 1 << 20, HELPING = 1 << 18 };

typedef struct {
    epca_chore *chore;
    void *context;
    size_t count, helping;
    atomic_size_t next;
} queue;

static void work(void *context, unsigned member) {
    queue *self = context;
    for (size_t first; (first = atomic_fetch_add(&self->next, self->helping)) < self->count;)
        for (size_t piece = first; piece < EPCA_MIN(first + self->helping, self->count); piece++)
            self->chore(self->context, piece, member);
}

epca_status epca_crew_share(epca_crew *self, size_t count, size_t operations, epca_chore *chore,
                            void *context, epca_error *error) {
    queue pieces = {chore, context, count, 1 + HELPING / (operations + 1), 0};
    if (self->size <= 1 || count * operations < WORTH_SHARING) {
        work(&pieces, 0);
    } else {
        if (!self->team) EPCA_TRY(epca_team_new(self->size, &self->team, error));
        epca_team_start(self->team, work, &pieces);
        epca_team_wait(self->team);
    }
    return epca_crew_check(self, error);
}

epca_status epca_crew_check(epca_crew *self, epca_error *error) {
    if (!self->watch) return EPCA_OK;
    epca_watch_tick(self->watch);
    return epca_watch_check(self->watch, error);
}

void epca_crew_begin(epca_crew *self, const char *task, uint64_t steps) {
    self->watch->progress.task = task;
    self->watch->progress.wanted = steps;
    self->watch->progress.finished = 0;
}

epca_status epca_crew_end_step(epca_crew *self, epca_error *error) {
    self->watch->progress.finished++;
    return epca_crew_check(self, error);
}
