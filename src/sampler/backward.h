/* Algorithms 1 to 4: coupling from the past, for a batch of samples in the lanes of a board.
 *
 * The past is cut into epochs of growing length, each with its own stream. A new epoch has lanes
 * only for the samples that still need it, so quick samples do not pay for slow ones. Which lane a
 * sample gets depends on later epochs alone, and the new stream is independent of those.
 */
#ifndef EPCA_SAMPLER_BACKWARD_H
#define EPCA_SAMPLER_BACKWARD_H

#include "sampler/chunk.h"
#include "sampler/runner.h"

typedef struct {
    epca_purpose purpose;
    size_t lanes;
    uint64_t first_depth, max_depth;
    uint64_t cone_depth;  /* beyond it, epochs run on the whole domain */
    bool may_stall;       /* whether the default limit on work applies */
    uint64_t first_trial; /* names the streams of epca_backward_depths */
} epca_search;

/* Runs whole batches for their depths alone: 0 for unresolved, and given on failure too. */
epca_status epca_backward_depths(epca_runner *runner, const epca_search *search, size_t count,
                                 uint64_t *depths, bool *met_max_depth);

epca_status epca_backward_fill(epca_runner *runner, const epca_search *search, epca_chunk *chunk);

#endif
