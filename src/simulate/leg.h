/* The unit of work of a simulation: one batch, over a span of time. Between its legs a batch is
 * bytes, so that it can be saved, or go on on another thread or rank. */
#ifndef EPCA_SIMULATE_LEG_H
#define EPCA_SIMULATE_LEG_H

#include "schedule/experiment.h"
#include "simulate/course.h"

typedef struct {
    uint64_t first, count, lanes; /* its replicas */
    uint64_t begin, end;          /* it looks at the times from `begin`, and before `end` */
} epca_leg;

/* An input is the leg, then the batch's state unless it begins at 0. An output has these blocks. */
typedef struct {
    epca_reader state;    /* empty once the batch is finished */
    epca_reader averages; /* an epca_average for each time, if it has one, and each observable */
    epca_reader values;   /* doubles by replica, then as in epca_values_per_replica */
    epca_reader frames;   /* by replica, then by time */
} epca_leg_output;

/* Each series has a value by time and observable, which is NaN where the condition fails. A
 * stopping time, which is NaN if censored, is followed by the values at that time. */
static inline size_t epca_values_per_replica(const epca_scenario *scenario, uint64_t time_count) {
    if (scenario->recording == EPCA_EACH_SERIES) return time_count * scenario->question.count;
    return scenario->recording == EPCA_STOPPING_TIMES ? 1 + scenario->question.count : 0;
}

static inline size_t epca_average_count(const epca_scenario *scenario, uint64_t time_count) {
    if (scenario->recording == EPCA_MEAN_SERIES) return time_count * scenario->question.count;
    return scenario->recording == EPCA_TIME_AVERAGES ? scenario->question.count : 0;
}

epca_leg epca_leg_get(epca_reader *input);
epca_leg_output epca_leg_output_of(const epca_unit *unit);

epca_status epca_leg_perform(const epca_course *course, const epca_scenario *scenario,
                             epca_unit *unit);

#endif
