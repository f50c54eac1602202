/* Example 2.7, for any sum of neighbours modulo 2 with flip noise. */
#include "check/criteria.h"

/* With only two laws, a rule that changes with each neighbour is a function of their parity. */
static bool is_noisy_parity(const epca_inquiry *self) {
    const epca_profile *profile = &self->profile;
    if (!self->sections.is_complete || profile->state_count != 2 || !profile->is_exact ||
        profile->laws.count != 2 || profile->whole.certain)
        return false;
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (mpq_sgn(epca_sections_along(&self->sections, profile, i)->influence.low) == 0)
            return false;
    return mpq_equal(epca_profile_chance(profile, profile->laws.items[0], 0)->low,
                     epca_profile_chance(profile, profile->laws.items[1], 1)->low);
}

epca_status epca_check_affine(epca_inquiry *self) {
    if (!is_noisy_parity(self)) return EPCA_OK;
    const epca_profile *profile = &self->profile;
    mpq_srcptr first = epca_profile_chance(profile, profile->laws.items[0], 0)->low;
    mpq_srcptr second = epca_profile_chance(profile, profile->laws.items[0], 1)->low;
    epca_conclude(self, self->pca, EPCA_ERGODIC,
                  "As in Example 2.7, the rule is an affine function modulo 2, flipped with "
                  "probability e = %s. After t steps from any start, the parity of any finite set "
                  "of cells has a bias of at most (1 - 2e)^t, so the law tends to the uniform one.",
                  epca_spell_fraction(mpq_cmp(first, second) < 0 ? first : second).text);
    self->found->measure =
        (epca_invariant_measure){.kind = EPCA_PRODUCT_MEASURE, .density = 0.5, .after = {0.5, 0.5}};
    return EPCA_OK;
}
