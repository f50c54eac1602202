/* The bounds that are tighter than the envelope: where each applies, and its circuits. */
#ifndef EPCA_DOMAIN_BOUND_H
#define EPCA_DOMAIN_BOUND_H

#include "domain/system.h"

/* Of a list of configurations: its length times its lanes, cells and states. */
#define EPCA_MOST_LISTED_BITS 0x1p30

/* Refuses a bound that does not apply to the system, or whose circuit would be too large. */
epca_status epca_bound_check(const epca_system *system, epca_bound bound, epca_error *error);

/* About the number of gates that the bound adds. */
double epca_bound_size(const epca_system *system, epca_bound bound);

/* Makes the bound's circuits, unless they are there. Make engines only after this. */
epca_status epca_bound_compile(epca_system *system, epca_bound bound, epca_error *error);

/* The bits in one lane of a list of every configuration; infinite on the lattice. */
double epca_listed_bits(const epca_system *system);

/* Whether Algorithm 1 can start from every configuration of the domain. */
bool epca_can_list_all(const epca_system *system);

#endif
