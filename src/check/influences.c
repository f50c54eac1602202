/* Dobrushin's condition: the influences of the neighbours sum to less than 1. */
#include "check/criteria.h"

epca_status epca_check_influences(epca_inquiry *self) {
    const epca_profile *profile = &self->profile;
    if (!self->sections.is_complete) return EPCA_OK;
    mpq_t sum;
    mpq_init(sum);
    for (size_t i = 0; i < profile->inputs.count; i++)
        mpq_add(sum, sum, epca_sections_along(&self->sections, profile, i)->influence.high);
    if (mpq_cmp_ui(sum, 1, 1) < 0) {
        bool is_binary = profile->state_count == 2;
        epca_conclude(
            self, is_binary ? self->envelope : self->pca, EPCA_ERGODIC,
            "The influences of the neighbours sum to at most %s, which is less than 1. At "
            "each step, that factor shrinks the probability that %s.",
            epca_spell_fraction(sum).text,
            is_binary ? "a cell is unknown" : "two coupled runs differ in a cell");
        epca_bound_decay_exactly(self, sum);
    }
    mpq_clear(sum);
    return EPCA_OK;
}
