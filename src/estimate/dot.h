/* The inner product of two vectors, summed in an order that is the same on every processor. */
#ifndef EPCA_ESTIMATE_DOT_H
#define EPCA_ESTIMATE_DOT_H

#include <stddef.h>

static inline double epca_dot(const double *a, const double *b, size_t length) {
    enum { WAYS = 8 }; /* additions that need not wait for each other */
    double sums[WAYS] = {0}, total = 0;
    size_t i = 0;
    for (; i + WAYS <= length; i += WAYS)
        for (size_t way = 0; way < WAYS; way++) sums[way] += a[i + way] * b[i + way];
    for (; i < length; i++) total += a[i] * b[i];
    for (size_t way = 0; way < WAYS; way++) total += sums[way];
    return total;
}

#endif
