/* The mean of many correlated values that come in independent groups, such as the times of a
 * replica. Its uncertainty comes from the differences between the groups alone. */
#ifndef EPCA_ESTIMATE_AVERAGE_H
#define EPCA_ESTIMATE_AVERAGE_H

#include "estimate/interval.h"

/* Zeroed, it has seen nothing. */
typedef struct {
    epca_moments means; /* of the groups, each counted once */
    /* For groups of unequal sizes: the means of their sums and sizes, and the sums of products of
     * distances from those. */
    double sum, size, sum_spread, size_spread, joint_spread;
} epca_average;

/* Groups of one value each. */
epca_average epca_average_of(epca_moments values);

/* An empty group is ignored. */
void epca_average_add(epca_average *self, double sum, double size);

void epca_average_merge(epca_average *self, const epca_average *other);

/* A level of confidence. It remembers its latest quantile, which is slow to find. */
typedef struct {
    double level, quantile;
    unsigned freedom;
} epca_confidence;

/* Student's interval, for values between `least` and `greatest`. It is widened where the groups'
 * means are skewed, as those of a rare event are, and where they do not differ at all. */
epca_interval epca_average_interval(const epca_average *self, double least, double greatest,
                                    epca_confidence *confidence);

#endif
