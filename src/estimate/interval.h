/* Means and their confidence intervals. */
#ifndef EPCA_ESTIMATE_INTERVAL_H
#define EPCA_ESTIMATE_INTERVAL_H

#include "base/bytes.h"
#include "epca.h"

/* Zeroed, it has seen nothing. */
typedef struct {
    double count, sum;
    double spread; /* the sum of squared distances from the mean */
    double least, greatest;
} epca_moments;

epca_moments epca_moments_of(const double *values, size_t count);
void epca_moments_merge(epca_moments *self, const epca_moments *other);

void epca_moments_put(const epca_moments *self, epca_writer *writer);

/* Past the reader's end, moments that have seen nothing. */
epca_moments epca_moments_get(epca_reader *reader);

/* The score interval for the mean of a quantity between `least` and `greatest`.
 *
 * A candidate mean is tested with the variance that the sample would have if just enough of its
 * weight were moved to the extreme on that side. For two values this is Wilson's interval. For
 * many samples it tends to the normal one, but it always allows for an extreme value too rare to
 * have been seen. Where the range is infinite, the most extreme value seen stands in.
 */
epca_interval epca_interval_of(const epca_moments *moments, double unresolved, double least,
                               double greatest, double level);

#endif
