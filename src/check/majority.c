/* Propositions 5.1 and 5.3, for any rule with the table of Majority. */
#include "check/criteria.h"

enum { WORD_COUNT = 8, PEAK = 2 /* 010 */, VALLEY = 5 /* 101 */ };

/* Whether 010 and 101 surely flip, and every other word may or may not. */
static bool has_the_zeros_of_majority(const epca_inquiry *self) {
    const epca_profile *profile = &self->profile;
    if (self->problem.system.dimension != 1 || profile->state_count != 2 ||
        profile->inputs.count != 3)
        return false;
    for (int i = 0; i < 3; i++)
        if (epca_profile_offset(profile, i).at[EPCA_LAST_AXIS] != i - 1) return false;
    for (size_t word = 0; word < WORD_COUNT; word++) {
        epca_image image = profile->images[epca_profile_law(profile, word)];
        epca_state_set wanted = word == PEAK ? 1 : word == VALLEY ? 2 : 3;
        if (image.positive != wanted || image.possible != wanted) return false;
    }
    return true;
}

/* The chance that a cell stays, if it is the same in all six other words; else NULL. */
static mpq_srcptr find_alpha(const epca_profile *profile) {
    mpq_srcptr alpha = epca_profile_chance(profile, epca_profile_law(profile, 0), 0)->low;
    for (size_t word = 1; word < WORD_COUNT; word++) {
        epca_node law = epca_profile_law(profile, word);
        if (word != PEAK && word != VALLEY &&
            !mpq_equal(alpha, epca_profile_chance(profile, law, word >> 1 & 1)->low))
            return NULL;
    }
    return profile->is_exact ? alpha : NULL;
}

static void check_line(epca_inquiry *self) {
    mpq_srcptr alpha = find_alpha(&self->profile);
    if (!alpha) return;
    mpq_t cube;
    mpq_init(cube);
    mpq_mul(cube, alpha, alpha);
    mpq_mul(cube, cube, alpha);
    if (mpq_cmp_ui(cube, 80, 81) > 0)
        epca_conclude(
            self, self->pca, EPCA_NOT_ERGODIC,
            "Proposition 5.3: the rule is Majority(%s). As alpha^3 > 80/81, and p_c is at "
            "most 2/3, alpha^3 > 1 - (1 - p_c)^4: there are several invariant measures.",
            epca_spell_fraction(alpha).text);
    mpq_clear(cube);
}

epca_status epca_check_majority(epca_inquiry *self) {
    const epca_system *system = &self->problem.system;
    if (!has_the_zeros_of_majority(self)) return EPCA_OK;
    if (system->shape == EPCA_ON_LATTICE) {
        check_line(self);
        return EPCA_OK;
    }
    bool is_odd = epca_bounds_side(&system->cells, EPCA_LAST_AXIS) % 2 == 1;
    epca_conclude(
        self, self->pca, is_odd ? EPCA_ERGODIC : EPCA_NOT_ERGODIC,
        "Proposition 5.1: the rule allows the same moves as Majority, and the ring is %s.",
        is_odd ? "odd, so the chain is irreducible and aperiodic"
               : "even. So there is one invariant measure, on the two alternating "
                 "configurations, and these swap at every step");
    return EPCA_OK;
}
