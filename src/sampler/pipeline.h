/* Makes a job's chunks on all its threads, a bounded number ahead, and hands them over in order. */
#ifndef EPCA_SAMPLER_PIPELINE_H
#define EPCA_SAMPLER_PIPELINE_H

#include "sampler/chunk.h"
#include "sampler/problem.h"

typedef struct epca_pipeline epca_pipeline;

/* Further work on a chunk's delivered samples, done by the thread that made them. */
typedef struct {
    epca_status (*run)(void *context, unsigned thread, const epca_chunk *chunk, epca_error *error);
    void *context;
    size_t size; /* of each chunk's digest */
} epca_digester;

/* The problem's window must be complete. NULL when memory runs out. */
epca_pipeline *epca_pipeline_new(epca_problem *problem, epca_digester digester);
void epca_pipeline_free(epca_pipeline *self);

/* Waits for the next chunk, which lasts until the next call. It is NULL once nothing more is worth
 * trying, and only then does a failure of the job come back. */
epca_status epca_pipeline_next(epca_pipeline *self, const epca_chunk **chunk, epca_error *error);

epca_report epca_pipeline_report(const epca_pipeline *self);

#endif
