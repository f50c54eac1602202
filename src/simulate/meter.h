/* Looks at the lanes of one board: the values of formulas, and the letters in the window. */
#ifndef EPCA_SIMULATE_METER_H
#define EPCA_SIMULATE_METER_H

#include "engine/readout.h"
#include "estimate/observable.h"
#include "simulate/probe.h"

typedef struct {
    const epca_observable *observable;
    epca_probe *probes; /* by part */
    epca_observer observer;
} epca_dial;

typedef struct {
    const epca_problem *problem;
    const epca_board *board;
    epca_dial *dials;
    size_t dial_count;
    epca_scratch scratch;
    int64_t *totals; /* by part, then by lane */
    /* For letters, on first need. */
    epca_readout readout;
    epca_board view;
    epca_format view_format;
    uint8_t *letters;
} epca_meter;

/* Some lanes, in increasing order. */
typedef struct {
    size_t count;
    uint16_t lanes[EPCA_MAX_LANES];
} epca_selection;

/* Free the meter whatever the status. */
epca_status epca_meter_init(epca_meter *self, const epca_problem *problem, const epca_board *board,
                            const epca_observable *observables, size_t count, epca_error *error);
void epca_meter_free(epca_meter *self);

/* Writes an observable's value in each selected lane. It is not evaluated in the others. */
epca_status epca_meter_measure(epca_meter *self, size_t observable, const epca_selection *selection,
                               epca_engine *engine, double *values, epca_error *error);

/* Call this after each step, before asking for letters. */
epca_status epca_meter_load_letters(epca_meter *self, epca_error *error);

/* Those of the window in one lane. They last until the next call. */
const uint8_t *epca_meter_letters(epca_meter *self, size_t lane);

#endif
