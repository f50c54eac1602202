#include "engine/squad.h"

#include "engine/bits.h"
#include "engine/team.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A spin takes tens of nanoseconds. Yielding lets other jobs have a machine that is overbooked. */
enum { SPINS_BEFORE_YIELD = 1 << 9, SPINS_BEFORE_SLEEP = 1 << 11 };

typedef struct {
    _Alignas(EPCA_LINE_BYTES) atomic_size_t value;
} counter;

struct epca_squad {
    counter unfinished;
    epca_team *helpers;
    unsigned size;
    atomic_bool is_asleep;
    /* A helper reads these only while it holds an item, and so while they cannot change. */
    epca_item_task *task;
    void *context;
    size_t item_count;
    counter untaken[]; /* of each member's share */
};

static void spin(size_t count) {
    if (count >= SPINS_BEFORE_YIELD) sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static size_t share_start(const epca_squad *self, unsigned member) {
    return self->item_count * member / self->size;
}

static void work(epca_squad *self, unsigned member) {
    size_t done = 0;
    for (unsigned i = 0; i < self->size; i++) {
        unsigned owner = (member + i) % self->size;
        atomic_size_t *untaken = &self->untaken[owner].value;
        for (size_t left; (left = atomic_load(untaken)) > 0;) {
            if (!atomic_compare_exchange_weak(untaken, &left, left - 1)) continue;
            self->task(self->context, member, share_start(self, owner + 1) - left);
            done++;
        }
    }
    atomic_fetch_sub(&self->unfinished.value, done);
}

static void help(void *context, unsigned helper) {
    epca_squad *self = context;
    for (size_t idle = 0; !atomic_load(&self->is_asleep); spin(idle++)) {
        if (atomic_load(&self->untaken[helper + 1].value) > 0) {
            work(self, helper + 1);
            idle = 0;
        }
        /* With fewer items than members, some have no share, and must not stop the others. */
        if (idle > SPINS_BEFORE_SLEEP && helper + 2 == self->size)
            atomic_store(&self->is_asleep, true);
    }
}

epca_status epca_squad_new(unsigned size, epca_squad **squad, epca_error *error) {
    epca_squad *self = (epca_squad *)epca_allocate_lines(sizeof *self / EPCA_LINE_BYTES + size);
    if (!self) return EPCA_NO_MEMORY(error);
    *self = (epca_squad){.size = size, .is_asleep = true};
    for (unsigned member = 0; member < size; member++) atomic_init(&self->untaken[member].value, 0);
    epca_status status = epca_team_new(size - 1, &self->helpers, error);
    if (status == EPCA_OK)
        *squad = self;
    else
        free(self);
    return status;
}

void epca_squad_free(epca_squad *self) {
    if (!self) return;
    atomic_store(&self->is_asleep, true);
    epca_team_wait(self->helpers);
    epca_team_free(self->helpers);
    free(self);
}

void epca_squad_share(epca_squad *self, size_t item_count, epca_item_task *task, void *context) {
    self->task = task, self->context = context, self->item_count = item_count;
    atomic_store(&self->unfinished.value, item_count);
    for (unsigned member = 0; member < self->size; member++)
        atomic_store_explicit(&self->untaken[member].value,
                              share_start(self, member + 1) - share_start(self, member),
                              memory_order_release);
    if (atomic_load(&self->is_asleep)) {
        epca_team_wait(self->helpers);
        atomic_store(&self->is_asleep, false);
        epca_team_start(self->helpers, help, self);
    }
    work(self, 0);
    for (size_t idle = 0; atomic_load(&self->unfinished.value) > 0;) spin(idle++);
}
