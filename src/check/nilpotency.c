/* Proposition 3.2: a deterministic rule with a constant iterate is ergodic. */
#include "check/apex.h"
#include "check/criteria.h"

enum { MOST_STEPS = 64 };

/* With a weight of 1 on each state, the apex counts the words of the base that give each state. */
static epca_status iterate(epca_inquiry *self, const epca_automaton *rule) {
    double ones[EPCA_MAX_STATES], counts[EPCA_MAX_STATES];
    for (size_t state = 0; state < rule->letter_count; state++) ones[state] = 1;
    for (unsigned steps = 1; steps <= MOST_STEPS; steps++) {
        EPCA_TRY(epca_apex_law(rule, &self->profile, ones, steps, &self->budget, counts));
        epca_state_set reached = 0;
        for (size_t state = 0; state < rule->letter_count; state++)
            if (counts[state] != 0) reached |= epca_only_state(state);
        if (epca_has_several_states(reached)) continue;
        epca_conclude(self, self->pca, EPCA_ERGODIC,
                      "Proposition 3.2: the rule is deterministic and nilpotent. After %u steps, "
                      "every word on the base of a cell's cone gives the state %.40s.",
                      steps, epca_state_name(self, epca_first_state(reached)));
        epca_bound_decay(self, 0, steps);
        break;
    }
    return EPCA_OK;
}

epca_status epca_check_nilpotency(epca_inquiry *self) {
    const epca_profile *profile = &self->profile;
    if (!profile->is_deterministic || profile->inputs.count == 0) return EPCA_OK;
    epca_automaton rule;
    epca_status status = epca_automaton_init(&rule, profile, profile->state_count, &self->budget);
    for (size_t word = 0; status == EPCA_OK && word < rule.word_count; word++) {
        epca_state_set next = profile->images[epca_profile_law(profile, word)].certain;
        rule.table[word * rule.letter_count + epca_first_state(next)] = 1;
    }
    if (status == EPCA_OK) status = iterate(self, &rule);
    free(rule.table);
    return status;
}
