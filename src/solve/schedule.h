/* How to apply a chain's kernel without its matrix.
 *
 * A vector over configurations is a table over the cells' present states. Each draw adds its
 * result to the table's variables, and sums out those that no later draw reads; on a ring the table
 * is then never more than a few times the vector. Draws are grouped into passes. A pass works on
 * one tile at a time, which holds all values of the variables that it touches and fits in cache. */
#ifndef EPCA_SOLVE_SCHEDULE_H
#define EPCA_SOLVE_SCHEDULE_H

#include "solve/chain.h"

/* Bit v stands for variable v. */
typedef epca_uint128 epca_variables;

/* The draws at these positions of the order. */
typedef struct {
    size_t first, end;
    epca_variables touched;
} epca_pass;

typedef struct {
    const epca_chain *chain;
    uint8_t order[EPCA_MAX_DRAWS];
    epca_variables live[EPCA_MAX_DRAWS + 1]; /* before each position, and after the last */
    epca_pass passes[EPCA_MAX_DRAWS];
    size_t pass_count;
    double terms;                     /* the multiplications of one product, at most */
    double tile_terms;                /* those of one tile of every pass */
    double widest_tile, widest_table; /* in entries; the latter between two passes */
} epca_schedule;

/* Allocates nothing, so that a job's size is known before any of it is done. */
void epca_schedule_init(epca_schedule *self, const epca_chain *chain);

static inline bool epca_variables_have(epca_variables self, size_t variable) {
    return self >> variable & 1;
}

/* The number of entries of a table over these variables. */
double epca_schedule_entries(const epca_schedule *self, epca_variables variables);

#endif
