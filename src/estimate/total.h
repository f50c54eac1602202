/* A pattern's values, added up over its translates, by table look-ups in integers.
 *
 * The unit is exact wherever the values are fractions with a modest common denominator. Otherwise
 * they are rounded so that the greatest possible total has 62 bits. */
#ifndef EPCA_ESTIMATE_TOTAL_H
#define EPCA_ESTIMATE_TOTAL_H

#include "estimate/pattern.h"

enum { EPCA_TOTAL_BLOCK = 256 };

/* Reading a variable moves from position p of `links` to position links[p + value]. */
typedef struct {
    uint32_t variable;
    epca_point cell;
    size_t place; /* in a sample, for a pattern that is not translated */
} epca_reading;

typedef struct {
    const epca_problem *problem;
    bool is_translated;
    epca_bounds translates;
    EPCA_ARRAY(epca_reading) readings;
    epca_words links; /* the last reading leads to a position in `values` */
    EPCA_ARRAY(int64_t) values;
    int64_t least, greatest; /* of the total */
    bool is_rounded;
    bool is_zero_exact; /* a total of 0 is not the work of rounding */
    mpq_t scale;        /* units in one */
} epca_total;

/* Tabulates the diagram at `root`. Failures go to the pattern's scope; free the total anyway. */
void epca_total_init(epca_total *self, epca_pattern *pattern, epca_node root);
void epca_total_free(epca_total *self);

/* How many units rounding may have moved this total. */
static inline int64_t epca_total_slack(const epca_total *self, int64_t total) {
    bool is_exact = !self->is_rounded || (total == 0 && self->is_zero_exact);
    return is_exact ? 0 : (int64_t)epca_bounds_volume(&self->translates);
}

/* Refuses a value that is undecided, or too large to average. */
epca_status epca_check_observed(const epca_number *value, const epca_place *place,
                                epca_error *error);

/* The totals of up to EPCA_TOTAL_BLOCK samples. */
void epca_total_measure(const epca_total *self, const uint8_t *samples, size_t count,
                        int64_t *totals);

/* The value at each translate of one sample, in the order of the cells. */
void epca_total_list(const epca_total *self, const uint8_t *sample, double *values);

#endif
