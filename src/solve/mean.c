#include "solve/mean.h"

#include "engine/readout.h"

#include <float.h>
#include <math.h>

enum { LONGEST_SAMPLE = 32, ROUNDINGS = 4 };

/* Impossible words are left out, since the observable may have no value there. */
static epca_status average(const epca_observable *observable, epca_observer *observer,
                           const epca_marginal *law, epca_crew *crew, epca_mean *mean,
                           epca_error *error) {
    const epca_problem *problem = observable->problem;
    size_t stride = epca_sample_stride(&problem->window);
    uint8_t samples[EPCA_TOTAL_BLOCK * LONGEST_SAMPLE];
    double largest = fmax(-observable->least, observable->greatest);
    if (!isfinite(largest)) largest = 0;
    epca_sum sum = {0};
    for (size_t word = 0; word < law->word_count;) {
        double weights[EPCA_TOTAL_BLOCK], values[EPCA_TOTAL_BLOCK];
        size_t count = 0;
        for (; word < law->word_count && count < EPCA_TOTAL_BLOCK; word++) {
            if (law->probabilities[word] == 0) continue;
            epca_spell(word, problem->system.state_count, law->cell_count,
                       samples + count * stride);
            weights[count++] = law->probabilities[word];
        }
        EPCA_TRY(epca_observable_measure(observable, observer, samples, count, values, error));
        for (size_t i = 0; i < count; i++) {
            epca_sum_add(&sum, weights[i] * values[i]);
            largest = EPCA_MAX(largest, fabs(values[i]));
        }
        EPCA_TRY(epca_crew_check(crew, error));
    }
    double bound = largest * (law->error + ROUNDINGS * DBL_EPSILON) + observer->doubt;
    *mean = (epca_mean){sum.value, bound, NULL};
    return EPCA_OK;
}

static epca_status average_exactly(const epca_observable *observable, const epca_marginal *law,
                                   epca_crew *crew, mpq_t sum, epca_error *error) {
    mpq_t term;
    mpq_init(term);
    epca_status status = EPCA_OK;
    for (size_t word = 0; word < law->word_count && status == EPCA_OK; word++) {
        if (law->probabilities[word] == 0) continue;
        uint8_t sample[LONGEST_SAMPLE];
        epca_spell(word, observable->problem->system.state_count, law->cell_count, sample);
        status = epca_observable_measure_exactly(observable, sample, term, error);
        mpq_mul(term, term, law->fractions[word]);
        mpq_add(sum, sum, term);
        if (status == EPCA_OK) status = epca_crew_check(crew, error);
    }
    mpq_clear(term);
    return status;
}

epca_status epca_mean_of(const epca_observable *observable, const epca_marginal *law,
                         epca_crew *crew, epca_arena *arena, epca_mean *mean, epca_error *error) {
    if (!law->fractions) {
        epca_observer observer = {.tracks_doubt = true};
        epca_status status = average(observable, &observer, law, crew, mean, error);
        epca_observer_free(&observer);
        return status;
    }
    mpq_t sum;
    mpq_init(sum);
    epca_status status = average_exactly(observable, law, crew, sum, error);
    double value = epca_rational_to_double(sum);
    *mean = (epca_mean){value, fabs(value) * DBL_EPSILON, epca_rational_to_text(sum, arena)};
    mpq_clear(sum);
    return status == EPCA_OK && !mean->fraction ? EPCA_NO_MEMORY(error) : status;
}
