/* The times at which a run is looked at. */
#ifndef EPCA_SIMULATE_TIMES_H
#define EPCA_SIMULATE_TIMES_H

#include "base/array.h"
#include "base/error.h"

typedef struct {
    uint64_t first, every, count;
    EPCA_ARRAY(uint64_t) listed; /* if they are not evenly spaced */
} epca_times;

/* Logarithmic times are 0, the rounded powers, and the last step. Free the times in any case. */
epca_status epca_times_init(epca_times *self, const epca_scenario *scenario, epca_error *error);

static inline void epca_times_free(epca_times *self) {
    free(self->listed.items);
}

static inline uint64_t epca_time_at(const epca_times *self, uint64_t index) {
    return self->listed.items ? self->listed.items[index] : self->first + index * self->every;
}

/* The step after the last time. */
static inline uint64_t epca_times_end(const epca_times *self) {
    return epca_time_at(self, self->count - 1) + 1;
}

/* How many of the times come before this one. */
uint64_t epca_times_before(const epca_times *self, uint64_t time);

#endif
