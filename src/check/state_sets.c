/* Bounds on the set that a cell of the envelope holds, t steps after all were unknown. They hold
 * surely and under any coupling, and for a deterministic rule they meet. */
#include "check/criteria.h"

/* Follows the possible states or the certain ones, which can only shrink, until they stop. */
static epca_status follow(epca_inquiry *self, bool is_certain, epca_state_set *states,
                          unsigned *steps) {
    const epca_profile *profile = &self->profile;
    epca_state_set allowed[EPCA_MAX_NEIGHBORS + 1], before = epca_all_states(profile->state_count);
    epca_image image = profile->whole;
    for (*steps = 1;; ++*steps) {
        *states = is_certain ? image.certain : image.possible;
        if (*states == before || !epca_has_several_states(*states)) return EPCA_OK;
        for (size_t site = 0; site < profile->rule.sites.count; site++) allowed[site] = *states;
        before = *states;
        EPCA_TRY(epca_words_image(profile, allowed, &self->budget, &image));
    }
}

epca_status epca_check_state_sets(epca_inquiry *self) {
    epca_state_set states;
    unsigned steps;
    EPCA_TRY(follow(self, false, &states, &steps));
    if (!epca_has_several_states(states)) {
        epca_conclude(
            self, self->envelope, EPCA_ERGODIC,
            "Start from the set of all states, and replace it by those that its words can "
            "give. At step %u only %.40s is left, so by then every cell is known.%s",
            steps, epca_state_name(self, epca_first_state(states)), epca_for_any_coupling(self));
        epca_bound_decay(self, 0, steps);
        return EPCA_OK;
    }
    EPCA_TRY(follow(self, true, &states, &steps));
    if (!epca_has_several_states(states)) return EPCA_OK;
    uint8_t listed[EPCA_MAX_STATES];
    size_t count = 0;
    for (; states; states &= states - 1) listed[count++] = (uint8_t)epca_first_state(states);
    epca_conclude(self, self->envelope, EPCA_NOT_ERGODIC,
                  "Each of the states %s surely follows some word of those states, so no cell of "
                  "the envelope ever loses one of them.%s",
                  epca_spell_states(self, listed, count).text, epca_for_any_coupling(self));
    return EPCA_OK;
}
