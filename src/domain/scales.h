/* What the engine needs to run a reckoning on a graph's nodes. Each node's weights become whole
 * numbers in a unit of its own, and the intervals of its sums allow for what that loses. */
#ifndef EPCA_DOMAIN_SCALES_H
#define EPCA_DOMAIN_SCALES_H

#include "circuit/pivot.h"

/* In place of a kind. */
#define EPCA_RECKONED EPCA_NONE

typedef struct {
    float unit;    /* a power of two */
    int32_t total; /* of the weights, in units */
    int32_t slack; /* in units, for any sum of the weights */
} epca_scale;

/* Zeroed, it is empty. */
typedef struct {
    epca_reckoning reckoning;
    epca_pivot pivot;
    int32_t *weights;    /* by edge; NULL if the graph has none */
    epca_scale *by_node; /* likewise */
    epca_span *numbers;  /* by numeral */
    size_t greatest_degree;
} epca_scales;

/* For the nodes whose kind is EPCA_RECKONED. Free the scales whatever the status. */
epca_status epca_scales_init(epca_scales *self, const epca_model *model, const epca_graph *graph,
                             const uint32_t *kinds, epca_error *error);

void epca_scales_free(epca_scales *self);

#endif
