/* Chooses which terms become three-input gates, and what each of them reads.
 *
 * A cut of a term is a set of earlier terms that determine it. Each term takes the cut of least
 * area flow: one gate, plus its fair share of the gates behind the cut. */
#ifndef EPCA_CIRCUIT_COVER_H
#define EPCA_CIRCUIT_COVER_H

#include "circuit/logic.h"

typedef struct {
    uint32_t size, terms[3];
    float flow;
} epca_cut;

typedef struct {
    epca_cut cut;
    uint32_t readers; /* gates and outputs; 0 if the term needs no gate of its own */
} epca_choice;

/* A choice for each term, to be freed; NULL when memory runs out. */
epca_choice *epca_cover(const epca_logic *logic, const epca_signal *outputs, size_t output_count);

#endif
