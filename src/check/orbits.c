/* A witness against ergodicity: two periodic configurations, each of which surely returns to
 * itself. The search takes every configuration of each small torus in turn. */
#include "check/criteria.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MOST_CELLS = 28, WORK_PER_CELL = 4, WORK_PER_SITE = 6, WORK_PER_CONFIGURATION = 30 };

typedef struct {
    epca_configuration start;
    uint32_t length;
} cycle;

typedef struct {
    epca_inquiry *inquiry;
    epca_bounds block;
    size_t cell_count, configuration_count;
    uint8_t *reads;   /* by cell, then by site */
    uint32_t *visits; /* by configuration: the start that reached it first, plus one */
    cycle cycles[2];
    size_t cycle_count;
} search;

/* Makes the configuration EPCA_NONE unless its successor is certain. */
static epca_status step(search *self, epca_configuration *configuration) {
    const epca_profile *profile = &self->inquiry->profile;
    size_t site_count = profile->rule.sites.count, cell = 0;
    uint8_t states[MOST_CELLS], word[EPCA_MAX_NEIGHBORS + 1];
    epca_spell(*configuration, profile->state_count, self->cell_count, states);
    for (*configuration = 0; cell < self->cell_count && *configuration != EPCA_NONE; cell++) {
        for (size_t i = 0; i < site_count; i++)
            word[i] = states[self->reads[cell * site_count + i]];
        epca_state_set next = profile->images[epca_rule_law(&profile->rule, word)].certain;
        *configuration =
            next ? *configuration * (uint32_t)profile->state_count + epca_first_state(next)
                 : EPCA_NONE;
    }
    return epca_budget_spend(&self->inquiry->budget,
                             (double)(WORK_PER_CONFIGURATION + WORK_PER_CELL * self->cell_count +
                                      WORK_PER_SITE * cell * site_count));
}

static epca_status find_cycles(search *self) {
    for (uint32_t start = 0; start < self->configuration_count && self->cycle_count < 2; start++) {
        epca_configuration at = start;
        while (at != EPCA_NONE && !self->visits[at]) {
            self->visits[at] = start + 1;
            EPCA_TRY(step(self, &at));
        }
        if (at == EPCA_NONE || self->visits[at] != start + 1) continue;
        cycle found = {at, 0};
        for (; found.length == 0 || at != found.start; found.length++) EPCA_TRY(step(self, &at));
        self->cycles[self->cycle_count++] = found;
    }
    return EPCA_OK;
}

static epca_phrase spell_block(const search *self, const cycle *orbit) {
    uint8_t states[MOST_CELLS];
    epca_spell(orbit->start, self->inquiry->profile.state_count, self->cell_count, states);
    return epca_spell_states(self->inquiry, states, self->cell_count);
}

static void report(const search *self) {
    epca_inquiry *inquiry = self->inquiry;
    const epca_system *system = &inquiry->problem.system;
    const cycle *first = &self->cycles[0], *second = &self->cycles[1];
    char shape[96] = "";
    if (system->dimension > 1 && self->cell_count > 1) {
        epca_point sides;
        for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
            sides.at[axis] = epca_bounds_side(&self->block, axis);
        snprintf(shape, sizeof shape, " Blocks have sides %.40s, the last running fastest.",
                 epca_spell_offset(inquiry, sides).text);
    }
    bool is_theorem = inquiry->profile.is_deterministic && system->shape == EPCA_ON_LATTICE &&
                      system->dimension == 1;
    const char *theorem = is_theorem ? " So the rule is not nilpotent (Theorem 3.3)." : "";
    if (self->cycle_count == 2)
        epca_conclude(inquiry, inquiry->pca, EPCA_NOT_ERGODIC,
                      "The configurations that repeat the blocks %s and %s lie on different orbits "
                      "of probability one, with periods %" PRIu32 " and %" PRIu32
                      " in time. Each orbit carries an invariant measure.%s%s",
                      spell_block(self, first).text, spell_block(self, second).text, first->length,
                      second->length, shape, theorem);
    else if (self->cycle_count == 1 && first->length > 1)
        epca_conclude(inquiry, inquiry->pca, EPCA_NOT_ERGODIC,
                      "The configuration that repeats the block %s lies on an orbit of probability "
                      "one, with period %" PRIu32
                      " in time. From there the law never converges.%s%s",
                      spell_block(self, first).text, first->length, shape, theorem);
}

static epca_status search_torus(epca_inquiry *inquiry, epca_point sides) {
    const epca_rule *rule = &inquiry->profile.rule;
    search self = {.inquiry = inquiry};
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        self.block.high.at[axis] = sides.at[axis] - 1;
    self.cell_count = (size_t)epca_bounds_volume(&self.block);
    double count = pow((double)inquiry->profile.state_count, (double)self.cell_count);
    if (count > 1 << MOST_CELLS || count * WORK_PER_CONFIGURATION > inquiry->budget.left)
        return EPCA_NO_ANSWER;
    self.configuration_count = (size_t)llround(count);
    self.reads = EPCA_NEW(uint8_t, self.cell_count * rule->sites.count);
    self.visits = EPCA_NEW(uint32_t, self.configuration_count);
    for (size_t i = 0; self.reads && i < self.cell_count * rule->sites.count; i++) {
        epca_point site = epca_point_add(epca_bounds_point(&self.block, i / rule->sites.count),
                                         rule->sites.items[i % rule->sites.count]);
        self.reads[i] =
            (uint8_t)epca_bounds_index(&self.block, epca_bounds_wrap(&self.block, site));
    }
    epca_status status =
        self.reads && self.visits ? find_cycles(&self) : EPCA_NO_MEMORY(inquiry->error);
    report(&self);
    free(self.reads);
    free(self.visits);
    return status;
}

static bool tiles_the_domain(const epca_system *system, epca_point sides) {
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) {
        bool is_endless =
            system->shape == EPCA_ON_LATTICE && axis >= EPCA_MAX_DIMENSION - system->dimension;
        if (!is_endless && epca_bounds_side(&system->cells, axis) % sides.at[axis] != 0)
            return false;
    }
    return true;
}

epca_status epca_check_orbits(epca_inquiry *self) {
    if (!self->profile.whole.certain) return EPCA_OK;
    for (int64_t cells = 1; cells <= MOST_CELLS; cells++) {
        for (int64_t i = 0; i < cells * cells && self->pca->answer == EPCA_UNKNOWN; i++) {
            int64_t first = 1 + i / cells, second = 1 + i % cells;
            if (cells % (first * second) != 0) continue;
            epca_point sides = {{first, second, cells / (first * second)}};
            if (tiles_the_domain(&self->problem.system, sides)) EPCA_TRY(search_torus(self, sides));
        }
    }
    return EPCA_OK;
}
