/* Iterative refinement, with a proof of its error.
 *
 * Let T bound the mean time to reach one configuration s from any other. A measure x of mass 1
 * with residual r = xP - x has |x - pi| <= 2 T |r|, in sums of absolute values: for |f| <= 1,
 * (pi - x) f = r g, where g is the mean total of f - pi f before s is reached, and |g| <= 2 T.
 *
 * GMRES, in doubles, only proposes. The measure and its residual are held in 126 binary digits, so
 * that the bound is small even where T is large, and T comes from an inequality that is checked. */
#include "solve/gmres.h"

#include <float.h>
#include <math.h>

enum { MOST_ROUNDS = 12 };

static const double WANTED_ERROR = 1e-13, GREATEST_REDUCTION = 1e-10, LEAST_REDUCTION = 1e-2;

/* Covers the rounding in the bounds themselves, whose sums have fewer than 2^31 terms. */
static const double MARGIN = 1.001;

typedef struct {
    const epca_balance *balance;
    size_t length;
    epca_fixed *measure;
    double *b, *x;            /* of the system that GMRES solves next */
    double residual, surplus; /* bounds on |r|, and on how far the mass is from 1 */
    double hitting_time;
} refinement;

double epca_krylov_bytes(const epca_schedule *schedule, unsigned threads) {
    size_t length = schedule->chain->configuration_count;
    return (double)length * (sizeof(epca_fixed) + 2 * sizeof(double)) +
           fmax(epca_product_bytes(schedule, EPCA_IN_DOUBLES, threads) + epca_gmres_bytes(length),
                epca_product_bytes(schedule, EPCA_IN_FIXED_POINT, threads) +
                    (double)length * sizeof(epca_fixed));
}

static double difference(epca_fixed a, epca_fixed b) {
    return (double)(epca_int128)(a - b) / (double)EPCA_FIXED_ONE;
}

/* Also sets up the system for the next correction. */
static void compare(refinement *self, const epca_fixed *image) {
    const epca_balance *balance = self->balance;
    epca_fixed mass = 0;
    for (size_t i = 0; i < self->length; i++) mass += self->measure[i];
    double deficit = difference(EPCA_FIXED_ONE, mass), total = 0;
    for (size_t i = 0; i < self->length; i++) {
        double residual = difference(image[i], self->measure[i]);
        total += fabs(residual);
        self->b[i] =
            balance->is_recurrent[i] ? residual + deficit / (double)balance->class_size : 0;
    }
    self->residual = total + EPCA_FIXED_TERM_ERROR * balance->schedule->terms;
    self->surplus = fabs(deficit);
}

static epca_status find_residual(refinement *self, epca_error *error) {
    epca_product product;
    epca_status status = epca_product_init(&product, self->balance->schedule, self->balance->crew,
                                           EPCA_IN_FIXED_POINT, EPCA_FORWARD, error);
    epca_fixed *image = epca_array_new_large(self->length, sizeof *image);
    if (status == EPCA_OK && !image) status = EPCA_NO_MEMORY(error);
    if (status == EPCA_OK) status = epca_product_apply(&product, self->measure, image, error);
    if (status == EPCA_OK) compare(self, image);
    epca_product_free(&product);
    free(image);
    return status;
}

/* Keeps the measure positive, and its mass within the range of the arithmetic. */
static void add_correction(refinement *self) {
    double mass = 0;
    for (size_t i = 0; i < self->length; i++) {
        double value = difference(self->measure[i], 0) + self->x[i];
        mass += value < 0 ? 0 : value;
        if (!(mass < 1.5)) return;
    }
    for (size_t i = 0; i < self->length; i++) {
        if (!self->balance->is_recurrent[i]) continue;
        epca_int128 value = (epca_int128)self->measure[i] +
                            (epca_int128)(fmax(self->x[i], -1.75) * (double)EPCA_FIXED_ONE);
        self->measure[i] = (epca_fixed)EPCA_MAX(value, 1);
    }
}

static epca_status correct(refinement *self, double reduction, epca_error *error) {
    epca_product product;
    epca_status status = epca_product_init(&product, self->balance->schedule, self->balance->crew,
                                           EPCA_IN_DOUBLES, EPCA_FORWARD, error);
    if (status == EPCA_OK)
        status = epca_gmres(self->balance, &product, self->b, reduction, self->x, error);
    if (status == EPCA_OK) add_correction(self);
    epca_product_free(&product);
    return status;
}

/* If Ph - h >= drift > 0 away from s, the mean time to reach s is at most the range of h over the
 * drift. The solution of Poisson's equation for the indicator of s has the drift pi(s). */
static double time_by_drift(const refinement *self, size_t target, const double *h,
                            const double *image, double rounding) {
    double drift = INFINITY, least = 0, greatest = 0;
    for (size_t i = 0; i < self->length; i++) {
        if (!self->balance->is_recurrent[i]) continue;
        if (!isfinite(h[i]) || !isfinite(image[i])) return INFINITY;
        least = EPCA_MIN(least, h[i]);
        greatest = EPCA_MAX(greatest, h[i]);
        if (i != target) drift = EPCA_MIN(drift, image[i] - h[i]);
    }
    drift = drift / MARGIN - rounding * (greatest - least) - DBL_MIN / DBL_EPSILON;
    return drift > 0 ? (greatest - least) / drift : INFINITY;
}

static epca_status bound_hitting_time(refinement *self, epca_error *error) {
    size_t likeliest = 0;
    for (size_t i = 0; i < self->length; i++)
        if (self->measure[i] > self->measure[likeliest]) likeliest = i;
    memset(self->b, 0, self->length * sizeof *self->b);
    self->b[likeliest] = 1;
    double reduction = fmin(difference(self->measure[likeliest], 0) / 2, LEAST_REDUCTION);
    epca_product product;
    epca_status status = epca_product_init(&product, self->balance->schedule, self->balance->crew,
                                           EPCA_IN_DOUBLES, EPCA_BACKWARD, error);
    if (status == EPCA_OK)
        status = epca_gmres(self->balance, &product, self->b, reduction, self->x, error);
    if (status == EPCA_OK) status = epca_product_apply(&product, self->x, self->b, error);
    if (status == EPCA_OK)
        self->hitting_time =
            time_by_drift(self, likeliest, self->x, self->b, epca_product_rounding(&product));
    epca_product_free(&product);
    return status;
}

static epca_status refine(refinement *self, double *bound, epca_error *error) {
    const epca_balance *balance = self->balance;
    for (size_t i = 0; i < self->length; i++)
        if (balance->is_recurrent[i]) self->measure[i] = EPCA_FIXED_ONE / balance->class_size;
    epca_crew_begin(balance->crew, "solving", 0);
    EPCA_TRY(find_residual(self, error));
    EPCA_TRY(correct(self, GREATEST_REDUCTION, error));
    epca_crew_begin(balance->crew, "bounding the error", 0);
    EPCA_TRY(bound_hitting_time(self, error));
    epca_crew_begin(balance->crew, "refining", 0);
    for (int round = 1; isfinite(self->hitting_time); round++) {
        double earlier = *bound;
        EPCA_TRY(find_residual(self, error));
        *bound = MARGIN * (2 * self->hitting_time * self->residual + self->surplus) + DBL_EPSILON;
        if (*bound <= WANTED_ERROR || *bound > earlier / 2 || round == MOST_ROUNDS) break;
        double reduction = fmin(WANTED_ERROR / *bound / 16, LEAST_REDUCTION);
        EPCA_TRY(correct(self, fmax(reduction, GREATEST_REDUCTION), error));
    }
    if (*bound <= EPCA_GREATEST_ERROR) return EPCA_OK;
    return EPCA_FAIL(error, EPCA_NO_ANSWER,
                     "no exact answer: the chain mixes too slowly for the Krylov method to prove "
                     "an error below %g",
                     EPCA_GREATEST_ERROR);
}

epca_status epca_solve_by_krylov(const epca_balance *balance, epca_measure *measure,
                                 epca_error *error) {
    size_t length = balance->chain->configuration_count;
    refinement self = {.balance = balance,
                       .length = length,
                       .measure = epca_array_new_large(length, sizeof(epca_fixed)),
                       .b = EPCA_NEW(double, length),
                       .x = measure->probabilities};
    measure->error = INFINITY;
    epca_status status =
        self.measure && self.b ? refine(&self, &measure->error, error) : EPCA_NO_MEMORY(error);
    for (size_t i = 0; i < length; i++)
        measure->probabilities[i] = status == EPCA_OK ? difference(self.measure[i], 0) : 0;
    free(self.measure);
    free(self.b);
    return status;
}
