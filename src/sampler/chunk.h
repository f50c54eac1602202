/* Consecutive samples, the unit in which threads share a job. */
#ifndef EPCA_SAMPLER_CHUNK_H
#define EPCA_SAMPLER_CHUNK_H

#include "base/error.h"

typedef struct {
    uint64_t first;
    size_t count;
    uint8_t *samples; /* the delivered ones, a stride apart */
    size_t delivered;
    double total_depth;
    uint64_t greatest_depth;

    bool only_met_max_depth; /* a failure that later chunks need not share */

} epca_chunk;

#endif
