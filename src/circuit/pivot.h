/* Most rules put one number through their exponentials and logarithms, such as a spin's field.
 * With that number as the pivot, the costly steps of a reckoning can be read from a chart. */
#ifndef EPCA_CIRCUIT_PIVOT_H
#define EPCA_CIRCUIT_PIVOT_H

#include "circuit/reckoning.h"

enum { EPCA_MOST_CURVES = 8 };

/* A step is charted if it depends on the pivot alone, and is or follows a costly one. */
typedef struct {
    uint32_t step;
    uint32_t
        curves[EPCA_MOST_CURVES]; /* the charted steps that anything else reads, faults aside */
    size_t curve_count;           /* 0 if the reckoning has no use for a chart */
    epca_step *quick_steps;       /* the reckoning's, with the charted ones as given; to be freed */
} epca_pivot;

/* A reckoning gets curves only if each of its faults is out of the question, or else charted and
 * continuous. False when memory runs out. */
bool epca_find_pivot(const epca_reckoning *reckoning, epca_pivot *pivot);

#endif
