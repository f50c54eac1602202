/* Comparisons with the percolation PCA: Proposition 4.7 and Example 2.8. Its threshold alpha* is at
 * least 1/|V| and, with two neighbours or more, at most 53/54. */
#include "check/criteria.h"

static bool is_supercritical(mpq_srcptr chance) {
    return mpq_cmp_ui(chance, 53, 54) > 0;
}

/* Two neighbours, each of which passes something on with a supercritical chance, are enough. */
typedef struct {
    size_t count;
    epca_phrase offsets[2];
    mpq_t chance; /* the lesser of theirs */
} carriers;

static void offer_carrier(carriers *self, const epca_inquiry *inquiry, size_t neighbor,
                          mpq_srcptr chance) {
    if (self->count == 2 || !is_supercritical(chance)) return;
    if (self->count == 0 || mpq_cmp(chance, self->chance) < 0) mpq_set(self->chance, chance);
    self->offsets[self->count++] =
        epca_spell_offset(inquiry, epca_profile_offset(&inquiry->profile, neighbor));
}

static void check_extinction(epca_inquiry *self) {
    size_t degree = self->profile.inputs.count;
    mpq_t mass, offspring;
    mpq_inits(mass, offspring, NULL);
    epca_profile_unshared_mass(&self->profile, mass);
    mpq_set_ui(offspring, degree, 1);
    mpq_mul(offspring, offspring, mass);
    if (degree == 0)
        epca_conclude(self, self->envelope, EPCA_ERGODIC,
                      "The rule ignores its neighbours, so every cell is known after one step.");
    if (mpq_cmp_ui(offspring, 1, 1) < 0) {
        epca_conclude(
            self, self->envelope, EPCA_ERGODIC,
            "Condition (7) of Proposition 4.7: a cell whose neighbours are all unknown "
            "stays unknown with probability at most %s, which is less than 1/|V| = 1/%zu, "
            "and so less than alpha*.%s",
            epca_spell_fraction(mass).text, degree, epca_for_shared_mass_first(self));
        epca_bound_decay_exactly(self, offspring);
    }
    mpq_clears(mass, offspring, NULL);
}

static void check_unknown_survives(epca_inquiry *self, carriers *found) {
    found->count = 0;
    for (size_t i = 0; i < self->profile.inputs.count; i++)
        offer_carrier(found, self, i,
                      epca_sections_along(&self->sections, &self->profile, i)->influence.low);
    if (found->count == 2)
        epca_conclude(self, self->envelope, EPCA_NOT_ERGODIC,
                      "Condition (8) of Proposition 4.7: a cell whose neighbour at %s or at %s is "
                      "unknown becomes unknown with probability at least %s, which is more than "
                      "53/54, and so more than alpha*.%s",
                      found->offsets[0].text, found->offsets[1].text,
                      epca_spell_fraction(found->chance).text, epca_for_any_coupling(self));
}

/* The least chance of avoiding the quiet state, where this neighbour is not in it. */
static void find_least_activity(const epca_inquiry *self, size_t neighbor, size_t quiet,
                                mpq_t activity) {
    const epca_profile *profile = &self->profile;
    const epca_axis *axis = epca_sections_along(&self->sections, profile, neighbor);
    mpq_t most;
    mpq_init(most);
    for (size_t section = 0; section < epca_axis_section_count(axis); section++) {
        for (size_t state = 0; state < profile->state_count; state++) {
            mpq_srcptr chance =
                epca_profile_chance(profile, epca_axis_laws(axis, section)[state], quiet)->high;
            if (state != quiet && mpq_cmp(chance, most) > 0) mpq_set(most, chance);
        }
    }
    mpq_set_ui(activity, 1, 1);
    mpq_sub(activity, activity, most);
    mpq_clear(most);
}

static void check_activity_survives(epca_inquiry *self, size_t quiet, carriers *found) {
    const epca_profile *profile = &self->profile;
    uint8_t word[EPCA_MAX_NEIGHBORS + 1];
    memset(word, (int)quiet, sizeof word);
    if (profile->images[epca_rule_law(&profile->rule, word)].certain != epca_only_state(quiet))
        return;
    mpq_t activity;
    mpq_init(activity);
    found->count = 0;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        find_least_activity(self, i, quiet, activity);
        offer_carrier(found, self, i, activity);
    }
    mpq_clear(activity);
    const char *name = epca_state_name(self, quiet);
    if (found->count == 2)
        epca_conclude(
            self, self->pca, EPCA_NOT_ERGODIC,
            "Example 2.8: the configuration of all %.40s is fixed, but a cell whose "
            "neighbour at %s or at %s is not %.40s avoids that state with probability at "
            "least %s. That is more than 53/54, and so more than alpha*: there are several "
            "invariant measures.",
            name, found->offsets[0].text, found->offsets[1].text, name,
            epca_spell_fraction(found->chance).text);
}

epca_status epca_check_percolation(epca_inquiry *self) {
    check_extinction(self);
    if (!self->sections.is_complete) return EPCA_OK;
    carriers found;
    mpq_init(found.chance);
    check_unknown_survives(self, &found);
    /* A deterministic rule has a plainer witness. */
    for (size_t state = 0; state < self->profile.state_count; state++)
        if (!self->profile.is_deterministic) check_activity_survives(self, state, &found);
    mpq_clear(found.chance);
    return EPCA_OK;
}
