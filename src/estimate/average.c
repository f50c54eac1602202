#include "estimate/average.h"

#include <math.h>

/* With more, Student's quantile falls by less than a thousandth. */
enum { MOST_FREEDOM = 4000 };

epca_average epca_average_of(epca_moments values) {
    if (values.count == 0) return (epca_average){0};
    return (epca_average){values, values.sum / values.count, 1, .sum_spread = values.spread};
}

void epca_average_add(epca_average *self, double sum, double size) {
    if (size == 0) return;
    double mean = sum / size;
    epca_average_merge(self, &(epca_average){{1, mean, 0, mean, mean}, .sum = sum, .size = size});
}

void epca_average_merge(epca_average *self, const epca_average *other) {
    if (other->means.count == 0) return;
    double share = other->means.count / (self->means.count + other->means.count);
    double weight = self->means.count * share;
    double sum_gap = other->sum - self->sum, size_gap = other->size - self->size;
    self->sum += share * sum_gap;
    self->size += share * size_gap;
    self->sum_spread += other->sum_spread + weight * sum_gap * sum_gap;
    self->size_spread += other->size_spread + weight * size_gap * size_gap;
    self->joint_spread += other->joint_spread + weight * sum_gap * size_gap;
    epca_moments_merge(&self->means, &other->means);
}

/* The chance that Student's t lies within sqrt(freedom) tan(angle) of zero: a finite series. */
static double student_chance(double angle, unsigned freedom) {
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (unsigned power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

static double student_quantile(epca_confidence *self, unsigned freedom) {
    if (freedom == self->freedom) return self->quantile;
    double low = 0, high = M_PI_2;
    for (int i = 0; i < 64; i++) {
        double middle = (low + high) / 2;
        *(student_chance(middle, freedom) < self->level ? &low : &high) = middle;
    }
    self->freedom = freedom;
    return self->quantile = sqrt(freedom) * tan(high);
}

epca_interval epca_average_interval(const epca_average *self, double least, double greatest,
                                    epca_confidence *confidence) {
    const epca_moments *means = &self->means;
    double n = means->count, level = confidence->level;
    if (n == 0) return (epca_interval){NAN, NAN, NAN, NAN};
    /* With equal sizes the plain sum is exact, where the running mean is rounded. */
    double mean = self->size_spread == 0 ? means->sum / n : self->sum / self->size;
    mean = fmin(fmax(mean, means->least), means->greatest);
    if (n == 1) return (epca_interval){mean, NAN, NAN, NAN};
    if (means->least == means->greatest) return epca_interval_of(means, 0, least, greatest, level);
    /* The delta method for a ratio; with equal sizes, the usual standard error. */
    double spread =
        self->sum_spread - 2 * mean * self->joint_spread + mean * mean * self->size_spread;
    double error = sqrt(fmax(spread, 0) / (n * (n - 1))) / self->size;
    double margin = error * student_quantile(confidence, (unsigned)fmin(n - 1, MOST_FREEDOM));
    epca_moments alike = {n, n * mean, n * n * error * error, means->least, means->greatest};
    epca_interval skewed = epca_interval_of(&alike, 0, means->least, means->greatest, level);
    return (epca_interval){mean, fmax(least, fmin(mean - margin, skewed.low)),
                           fmin(greatest, fmax(mean + margin, skewed.high)), error};
}
