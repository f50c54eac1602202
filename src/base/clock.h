/* Time, for limits and progress. No result may depend on it. */
#ifndef EPCA_BASE_CLOCK_H
#define EPCA_BASE_CLOCK_H

#include <time.h>

#define EPCA_REPORT_SECONDS 0.1

static inline double epca_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

#endif
