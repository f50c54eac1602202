/* Counts through the values of some variables, keeping their place in each of two tables.
 *
 * In a table the results of draws are the leading digits, and the present states follow. The first
 * and last tables of a product are then both in the order of configurations. */
#ifndef EPCA_SOLVE_ODOMETER_H
#define EPCA_SOLVE_ODOMETER_H

#include "solve/schedule.h"

typedef struct {
    size_t base, count;
    uint8_t variables[EPCA_MAX_VARIABLES]; /* the fastest first */
    size_t strides[EPCA_MAX_VARIABLES][2];
} epca_odometer;

typedef struct {
    uint8_t values[EPCA_MAX_VARIABLES]; /* by variable */
    size_t places[2];
} epca_mileage;

void epca_odometer_init(epca_odometer *self, const epca_chain *chain, epca_variables counted,
                        epca_variables first_table, epca_variables second_table);

epca_mileage epca_odometer_at(const epca_odometer *self, size_t index);

/* False, and back at the start, after the last. */
bool epca_odometer_advance(const epca_odometer *self, epca_mileage *at);

#endif
