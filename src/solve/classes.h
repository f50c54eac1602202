/* The closed classes of a chain, from the exact zeros of its laws. It has one invariant measure
 * if it has one closed class, and is ergodic if, besides, the period of that class is 1. */
#ifndef EPCA_SOLVE_CLASSES_H
#define EPCA_SOLVE_CLASSES_H

#include "sampler/watch.h"
#include "solve/chain.h"

typedef struct {
    uint32_t size, period;
    epca_configuration example; /* its first; epca_chain_spell gives the states */
} epca_class;

/* An incomplete search may have missed classes, but those that it lists are closed. */
typedef struct {
    EPCA_ARRAY(epca_class) closed; /* in the order of their examples */
    bool is_complete;
    uint8_t *is_recurrent; /* by configuration; only if the search is complete */
} epca_classes;

/* Gives up, incomplete, after `most_work`, whose unit takes about 10 ns. A small bound also keeps
 * the memory small. `watch` may be NULL. Free the classes whatever the status. */
epca_status epca_classes_search(epca_classes *self, const epca_chain *chain, uint64_t most_work,
                                epca_watch *watch, epca_error *error);

void epca_classes_free(epca_classes *self);

#endif
