/* The members of a small closed class, numbered as the rows of its matrix. */
#ifndef EPCA_SOLVE_ROSTER_H
#define EPCA_SOLVE_ROSTER_H

#include "solve/measure.h"

enum { EPCA_MAX_ROWS = 4096 };

typedef struct {
    size_t count;
    epca_configuration members[EPCA_MAX_ROWS];
    uint16_t *rows; /* by configuration */
} epca_roster;

/* About how many moves building the matrix follows; infinite if it has too many rows. */
double epca_roster_moves(const epca_balance *balance);

/* Refuses a matrix that is too large for `method`, or whose entries, of `entry_bytes` each, do not
 * fit in memory. Free `rows` whatever the status. */
epca_status epca_roster_init(epca_roster *self, const epca_balance *balance, const char *method,
                             double entry_bytes, epca_error *error);

#endif
