/* Chooses the scheme, the lanes and the depth of a job, and cuts its samples into chunks. */
#ifndef EPCA_SAMPLER_PLAN_H
#define EPCA_SAMPLER_PLAN_H

#include "sampler/backward.h"

typedef struct {
    bool reads_once;
    epca_search search; /* for read-once, the lanes and, as the first depth, the block length */
    size_t least_rounds, most_rounds; /* a chunk has this many samples for each lane */
    double sample_work;               /* roughly; infinite if the pilot met the limit on depth */
    bool is_absorbed;
} epca_plan;

epca_status epca_plan_init(epca_plan *self, epca_runner *runner);

/* The size of the chunk that starts at this sample, were there no last sample. */
size_t epca_plan_chunk_size(const epca_plan *self, uint64_t first);

epca_status epca_plan_fill(const epca_plan *self, epca_runner *runner, epca_chunk *chunk);

#endif
