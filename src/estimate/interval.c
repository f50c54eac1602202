#include "estimate/interval.h"

#include "base/integer.h"

#include <math.h>

/* Separate running sums keep the additions from waiting on each other. */
enum { WAYS = 4 };

epca_moments epca_moments_of(const double *values, size_t count) {
    double sums[WAYS] = {0}, squares[WAYS] = {0}, lows[WAYS], highs[WAYS], centre = values[0];
    for (size_t way = 0; way < WAYS; way++) lows[way] = highs[way] = centre;
    for (size_t i = 0; i < count; i += WAYS) {
        for (size_t way = 0; way < WAYS; way++) {
            double value = i + way < count ? values[i + way] : centre;
            sums[way] += value - centre;
            squares[way] += (value - centre) * (value - centre);
            lows[way] = EPCA_MIN(lows[way], value);
            highs[way] = EPCA_MAX(highs[way], value);
        }
    }
    for (size_t way = 1; way < WAYS; way++) {
        sums[0] += sums[way];
        squares[0] += squares[way];
        lows[0] = EPCA_MIN(lows[0], lows[way]);
        highs[0] = EPCA_MAX(highs[0], highs[way]);
    }
    double n = (double)count;
    return (epca_moments){n, n * centre + sums[0], fmax(squares[0] - sums[0] * sums[0] / n, 0),
                          lows[0], highs[0]};
}

static double mean_of(const epca_moments *self) {
    return fmin(fmax(self->sum / self->count, self->least), self->greatest);
}

void epca_moments_merge(epca_moments *self, const epca_moments *other) {
    if (other->count == 0) return;
    if (self->count == 0) {
        *self = *other;
        return;
    }
    double gap = mean_of(other) - mean_of(self), count = self->count + other->count;
    *self = (epca_moments){count, self->sum + other->sum,
                           self->spread + other->spread +
                               gap * gap * self->count * other->count / count,
                           fmin(self->least, other->least), fmax(self->greatest, other->greatest)};
}

void epca_moments_put(const epca_moments *self, epca_writer *writer) {
    const double fields[] = {self->count, self->sum, self->spread, self->least, self->greatest};
    epca_put_bytes(writer, fields, sizeof fields);
}

epca_moments epca_moments_get(epca_reader *reader) {
    double fields[5];
    for (size_t i = 0; i < EPCA_LENGTH(fields); i++) fields[i] = epca_get_real(reader);
    return (epca_moments){fields[0], fields[1], fields[2], fields[3], fields[4]};
}

/* The z for which a standard normal lies within -z and z with this probability. */
static double normal_quantile(double level) {
    double low = 0, high = 10;
    for (int i = 0; i < 64; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / sqrt(2)) > 1 - level ? &low : &high) = middle;
    }
    return high;
}

/* The end of the interval on the side of `extreme`. Its distance d from the mean solves
 * n d^2 = z^2 ((1 - d/R) variance + d (R - d)), where R is the distance to the extreme. */
static double bound_towards(epca_moments moments, double unresolved, double extreme, double z) {
    if (isinf(extreme) && (unresolved > 0 || moments.least == moments.greatest)) return extreme;
    if (isinf(extreme)) extreme = extreme < 0 ? moments.least : moments.greatest;
    epca_moments_merge(&moments,
                       &(epca_moments){unresolved, unresolved * extreme, 0, extreme, extreme});
    double mean = mean_of(&moments), room = fabs(extreme - mean),
           variance = moments.spread / moments.count;
    if (room == 0) return extreme;
    double a = moments.count + z * z, b = z * z * (room - variance / room), c = z * z * variance;
    double root = sqrt(b * b + 4 * a * c),
           distance = b >= 0 ? (b + root) / (2 * a) : 2 * c / (root - b);
    return distance < room ? mean + copysign(distance, extreme - mean) : extreme;
}

epca_interval epca_interval_of(const epca_moments *moments, double unresolved, double least,
                               double greatest, double level) {
    double z = normal_quantile(level), n = moments->count;
    return (epca_interval){
        .mean = unresolved > 0 ? NAN : mean_of(moments),
        .low = bound_towards(*moments, unresolved, least, z),
        .high = bound_towards(*moments, unresolved, greatest, z),
        .standard_error = unresolved > 0 || n < 2 ? NAN : sqrt(moments->spread / (n * (n - 1))),
    };
}
