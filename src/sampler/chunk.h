/* Consecutive samples, the unit in which threads share a job. */
#ifndef EPCA_SAMPLER_CHUNK_H
#define EPCA_SAMPLER_CHUNK_H

#include "base/error.h"

typedef struct {
    uint64_t first;
    size_t count;
    uint8_t *samples; /* the delivered ones, a stride apart */
    size_t delivered;
    double total_depth, work;
    uint64_t greatest_depth;
    epca_status status;
    bool only_met_max_depth; /* a failure that later chunks need not share */
    epca_error error;
    void *digest; /* what the pipeline's user made of the samples */
} epca_chunk;

#endif
