/* The covariance of a formula's translates, against their distance.
 *
 * For independent samples X and Y, half of (F_k(X) - F_k(Y)) (F_l(X) - F_l(Y)) has the mean
 * Cov(F_k, F_l). So pairs of samples give an unbiased estimate with an ordinary interval, even on a
 * box, where each translate has a mean of its own. */
#ifndef EPCA_ESTIMATE_CORRELATION_H
#define EPCA_ESTIMATE_CORRELATION_H

#include "estimate/interval.h"
#include "estimate/panel.h"
#include "sampler/chunk.h"

/* Makes a panel of mean(F) for each of the question's formulas F. Free it whatever the status. */
epca_status epca_correlation_pose(epca_panel *panel, const epca_model *model, epca_problem *problem,
                                  const epca_question *question, epca_error *error);

/* Adds the chunk's pairs to the moments of each observable at each distance. A chunk with a sample
 * missing adds nothing, since the others would change partners. */
epca_status epca_correlation_measure(const epca_panel *panel, const epca_question *question,
                                     const epca_chunk *chunk, epca_moments *moments,
                                     epca_error *error);

/* From the range of F, and the moments of as many of the job's pairs as were delivered. */
epca_interval epca_correlation_interval(const epca_moments *moments, uint64_t samples, double least,
                                        double greatest, bool is_variance, double level);

#endif
