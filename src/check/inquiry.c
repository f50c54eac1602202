#include "check/inquiry.h"

#include "domain/bound.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include <mpfr.h>

void epca_conclude(epca_inquiry *self, epca_verdict *subject, epca_ergodicity answer,
                   const char *format, ...) {
    if (subject->answer != EPCA_UNKNOWN) {
        if (subject->answer != answer) self->contradicted = subject->criterion;
        return;
    }
    *subject = (epca_verdict){.answer = answer, .basis = self->basis, .criterion = self->criterion};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject->reason, sizeof subject->reason, format, arguments);
    va_end(arguments);
}

void epca_remark(epca_verdict *subject, const char *format, ...) {
    size_t used = strlen(subject->reason);
    if (subject->answer != EPCA_UNKNOWN || used + 2 > sizeof subject->reason) return;
    if (used > 0) subject->reason[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject->reason + used, sizeof subject->reason - used, format, arguments);
    va_end(arguments);
}

/* Cones of t steps are disjoint if their apexes are further apart than t times this. */
static uint64_t widest_span(const epca_profile *profile, size_t turn_count) {
    int64_t widest = 0;
    if (profile->inputs.count == 0) return 0;
    epca_bounds hull = {epca_profile_offset(profile, 0), epca_profile_offset(profile, 0)};
    for (size_t i = 1; i < profile->inputs.count; i++)
        epca_bounds_include(&hull, epca_profile_offset(profile, i));
    if (turn_count > 1) epca_bounds_include(&hull, (epca_point){{0}});
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        widest = EPCA_MAX(widest, epca_bounds_side(&hull, axis) - 1);
    return (uint64_t)widest * turn_count;
}

static bool is_short_decimal(mpq_srcptr value) {
    unsigned long denominator =
        mpz_fits_uint_p(mpq_denref(value)) ? mpz_get_ui(mpq_denref(value)) : 0;
    return denominator > 0 && 1000000000 % denominator == 0;
}

double epca_round_up_decimal(double value) {
    if (value == 0) return 0;
    double rounded = value;
    for (int digits = 4; digits <= 14; digits++) {
        char text[32];
        /* The nudge outweighs a few roundings of doubles, in the value and here. */
        int exponent = (int)floor(log10(value)) + 1 - digits;
        snprintf(text, sizeof text, "%.0fe%d", ceil(value * (1 + 1e-14) / pow(10, exponent)),
                 exponent);
        rounded = strtod(text, NULL);
        if (rounded < 1) break;
    }
    return rounded;
}

void epca_bound_decay_exactly(epca_inquiry *self, mpq_srcptr factor) {
    double near = epca_rational_to_double(factor);
    if (!is_short_decimal(factor)) near = epca_round_up_decimal(fmax(near, 1e-200));
    epca_bound_decay(self, near, 1);
}

void epca_bound_decay(epca_inquiry *self, double factor, uint64_t steps) {
    epca_decay *kept = &self->found->decay;
    epca_decay offered = {
        .basis = self->basis,
        .factor = factor,
        .steps = steps,
        .distance = EPCA_MAX(
            steps * widest_span(&self->profile, epca_turn_count(&self->problem.system)), 1U)};
    if (offered.factor >= 1 || self->problem.system.shape != EPCA_ON_LATTICE) return;
    if (kept->basis == EPCA_NO_BASIS ||
        (offered.basis == kept->basis &&
         pow(offered.factor, (double)kept->steps / (double)steps) < kept->factor))
        *kept = offered;
}

epca_status epca_inquiry_chain(epca_inquiry *self, epca_chain *chain) {
    epca_status status =
        epca_chain_init(chain, &self->problem.system, self->model, self->boundary, self->error);
    return status == EPCA_BAD_INPUT ? EPCA_NO_ANSWER : status;
}

static epca_status try_coupling(epca_inquiry *self, epca_probing *probe, double most_work) {
    epca_problem *problem = &self->problem;
    if (epca_bound_check(&problem->system, problem->bound, NULL) != EPCA_OK) return EPCA_OK;
    EPCA_TRY(epca_bound_compile(&problem->system, problem->bound, self->error));
    self->found->used_seed = true;
    epca_runner runner;
    epca_status status = epca_runner_init(&runner, problem, &problem->watch, problem->threads);
    runner.most_work = most_work;
    if (status == EPCA_OK) status = probe(self, &runner);
    if (status == EPCA_NO_ANSWER) status = EPCA_OK;
    if (status != EPCA_OK) epca_error_write(self->error, NULL, "%s", runner.error.message);
    epca_runner_free(&runner);
    return status;
}

epca_status epca_try_couplings(epca_inquiry *self, epca_probing *probe) {
    int count = self->problem.rival.kinds.count > 0 ? 2 : 1;
    for (int i = 0; i < count && epca_subject_of_runs(self)->answer == EPCA_UNKNOWN; i++) {
        if (i > 0) epca_problem_swap_layouts(&self->problem);
        EPCA_TRY(try_coupling(self, probe, self->budget.left / count));
    }
    return EPCA_OK;
}

/* ---- Words for reasons ---- */

epca_phrase epca_spell_fraction(mpq_srcptr value) {
    epca_phrase phrase;
    MPFR_DECL_INIT(near, 128);
    mpfr_set_q(near, value, MPFR_RNDZ);
    if (is_short_decimal(value))
        snprintf(phrase.text, sizeof phrase.text, "%.15g", epca_rational_to_double(value));
    else if (mpz_cmp_ui(mpq_denref(value), 1000) < 0)
        gmp_snprintf(phrase.text, sizeof phrase.text, "%Qd", value);
    else if (mpfr_cmp_d(near, 1e-4) < 0)
        mpfr_snprintf(phrase.text, sizeof phrase.text, "about %.3Rg", near);
    else
        mpfr_snprintf(phrase.text, sizeof phrase.text, "%#.6RZg...", near);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return phrase;
}

epca_phrase epca_spell_offset(const epca_inquiry *self, epca_point offset) {
    epca_phrase phrase;
    int dimension = self->problem.system.dimension, length = 0;
    for (int axis = EPCA_MAX_DIMENSION - dimension; axis < EPCA_MAX_DIMENSION; axis++)
        length += snprintf(phrase.text + length, sizeof phrase.text - length, "%s%" PRId64 "%s",
                           length > 0      ? ","
                           : dimension > 1 ? "("
                                           : "",
                           offset.at[axis], dimension > 1 && axis == EPCA_LAST_AXIS ? ")" : "");
    return phrase;
}

epca_phrase epca_spell_states(const epca_inquiry *self, const uint8_t *states, size_t count) {
    enum { LONGEST_NAME = 40 };
    epca_phrase phrase;
    size_t length = 0, i = 0;
    for (; i < count && length + LONGEST_NAME + sizeof "  ...)" < sizeof phrase.text; i++)
        length += snprintf(phrase.text + length, sizeof phrase.text - length, "%c%.*s",
                           i > 0 ? ' ' : '(', LONGEST_NAME, epca_state_name(self, states[i]));
    snprintf(phrase.text + length, sizeof phrase.text - length, i < count ? " ...)" : ")");
    return phrase;
}

static const char *beyond_two_states(const epca_inquiry *self, const char *sentence) {
    return self->problem.system.state_count > 2 ? sentence : "";
}

const char *epca_for_any_coupling(const epca_inquiry *self) {
    return beyond_two_states(self, " This holds for the envelope of any coupling.");
}

const char *epca_for_shared_mass_first(const epca_inquiry *self) {
    return beyond_two_states(
        self, " This holds for the envelope of any coupling that lays the shared mass first.");
}

const char *epca_under_this_coupling(const epca_inquiry *self) {
    if (self->problem.system.list.reckoned_count > 0)
        return beyond_two_states(self, " of the sampler's bounds");
    bool is_gathered = self->problem.system.layout == EPCA_GATHERED;
    return beyond_two_states(self, is_gathered ? " under the gathered coupling"
                                               : " under the ordered coupling");
}
