/* Two searches for closed classes, each quick where the other is slow. Both start from empty
 * classes that have their `is_recurrent`, and leave them incomplete at the limit. */
#ifndef EPCA_SOLVE_SEARCHES_H
#define EPCA_SOLVE_SEARCHES_H

#include "solve/classes.h"
#include "solve/crew.h"
#include "solve/schedule.h"

/* Tarjan's algorithm, which follows every move once. It suits nearly deterministic rules. */
epca_status epca_search_by_moves(epca_classes *classes, const epca_chain *chain,
                                 uint64_t most_moves, epca_crew *crew, epca_error *error);

/* Moves whole sets of configurations, by products. It suits few classes and short paths. */
epca_status epca_search_by_sets(epca_classes *classes, const epca_schedule *schedule,
                                uint64_t most_products, epca_crew *crew, epca_error *error);

#endif
