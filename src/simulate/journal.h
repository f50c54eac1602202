/* What the legs of a simulation have measured so far, and the rows that this comes to. */
#ifndef EPCA_SIMULATE_JOURNAL_H
#define EPCA_SIMULATE_JOURNAL_H

#include "estimate/average.h"
#include "simulate/leg.h"

typedef struct {
    double least, greatest;
} epca_range;

typedef struct {
    const epca_scenario *scenario;
    epca_times times;
    uint64_t replicas;
    epca_range *ranges; /* of the observables */
    size_t average_count, values_per_replica, row_count;
    /* A last batch that was cut short is kept apart, since more replicas must run it again. */
    epca_average *averages, *last_averages;
    double *values;
} epca_journal;

/* Refuses too many rows. Free the journal whatever the status. */
epca_status epca_journal_init(epca_journal *self, const epca_course *course,
                              const epca_scenario *scenario, epca_error *error);
void epca_journal_free(epca_journal *self);

/* Each time must get its batches in order. */
void epca_journal_add(epca_journal *self, const epca_leg *leg, epca_leg_output output);

void epca_journal_save(const epca_journal *self, uint64_t replicas_begun, epca_writer *state);
void epca_journal_restore(epca_journal *self, epca_reader *state);
void epca_journal_drop_last_batch(epca_journal *self);

/* `row_count` of them, to be freed; NULL when memory runs out. */
epca_history_row *epca_journal_rows(const epca_journal *self);

#endif
