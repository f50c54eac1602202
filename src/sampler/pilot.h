/* Trial runs that measure how long coalescence takes. They have streams of their own, and depend
 * on neither the clock, the threads nor the number of samples. */
#ifndef EPCA_SAMPLER_PILOT_H
#define EPCA_SAMPLER_PILOT_H

#include "sampler/runner.h"

typedef struct {
    uint64_t depth;     /* a good depth to try first, or length for a block */
    double sample_work; /* a rough cost of one sample */
    bool met_max_depth; /* then the status is EPCA_NO_ANSWER, but the fields above are set */
    bool is_absorbed;   /* a trial ended in a configuration that can never change */
} epca_findings;

/* Samples the window on its cone, no deeper than `max_depth`. */
epca_status epca_pilot_cone(epca_runner *runner, uint64_t max_depth, bool may_stall,
                            epca_findings *findings);

/* Runs the envelope forward on a finite domain, until enough of its lanes coalesce. */
epca_status epca_pilot_domain(epca_runner *runner, size_t lanes, epca_findings *findings);

#endif
