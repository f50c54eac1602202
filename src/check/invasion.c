/* Proposition 4.6 for boxes and listed cells. A cell is held in a state that it can take whatever
 * the cells not yet held do. If every cell can be held in turn, one configuration is within reach
 * of all others, and can repeat. */
#include "check/criteria.h"

enum { WORK_PER_DIAGRAM_STEP = 30, WORK_PER_RULE = 20000 };

/* Beyond two states, a coupling need not give the held state to all those words at once. */
static epca_verdict *subject(epca_inquiry *self, bool is_shared) {
    return self->problem.system.state_count == 2 || is_shared ? self->envelope : self->pca;
}

/* ---- Boxes: in a lexicographic order of the cells, so that the size does not matter ---- */

/* Six orders of the axes, times a direction on each. */
enum { ORDER_COUNT = 48 };

static bool comes_before(epca_point offset, int order) {
    int first = order / 16, turn = 1 + order / 8 % 2;
    for (int i = 0; i < EPCA_MAX_DIMENSION; i++) {
        int axis = (first + i * turn) % EPCA_MAX_DIMENSION;
        /* GCC 12.2 at -O2 drops the test of the sign if that is compared with the bit itself. */
        int64_t direction = 1 - 2 * (order >> axis & 1);
        if (offset.at[axis] != 0) return direction * offset.at[axis] < 0;
    }
    return false;
}

static void report_box(epca_inquiry *self, uint32_t state, int order) {
    const epca_profile *profile = &self->profile;
    epca_error offsets = {""};
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (comes_before(epca_profile_offset(profile, i), order))
            epca_error_append(&offsets, "%s%s", *offsets.message ? ", " : "",
                              epca_spell_offset(self, epca_profile_offset(profile, i)).text);
    const char *name = epca_state_name(self, state);
    epca_conclude(
        self, subject(self, false), EPCA_ERGODIC,
        "Proposition 4.6 for a box: the boundary can hold %.40s, and a cell that sees "
        "%.40s at the offsets {%.500s%s} can take that state whatever else it sees. Those "
        "offsets lie to one side, so the state can fill the box from any start, and stay.",
        name, name, offsets.message, strlen(offsets.message) > 500 ? "..." : "");
}

static epca_status invade_box_with(epca_inquiry *self, uint32_t state) {
    const epca_profile *profile = &self->profile;
    epca_state_set allowed[EPCA_MAX_NEIGHBORS + 1] = {0};
    for (int order = 0; order < ORDER_COUNT; order++) {
        bool is_new = false;
        for (size_t site = 0; site < profile->rule.sites.count; site++) {
            epca_state_set before = allowed[site];
            allowed[site] = comes_before(profile->rule.sites.items[site], order)
                                ? epca_only_state(state)
                                : epca_all_states(profile->state_count);
            is_new = is_new || allowed[site] != before;
        }
        epca_image image = {0};
        if (is_new) EPCA_TRY(epca_words_image(profile, allowed, &self->budget, &image));
        if (!(image.positive >> state & 1)) continue;
        report_box(self, state, order);
        break;
    }
    return EPCA_OK;
}

static epca_status invade_box(epca_inquiry *self) {
    epca_rule boundary;
    epca_status status =
        epca_rule_init_boundary(&boundary, self->model, self->boundary, self->error);
    const epca_diagrams *diagrams = &boundary.scope.diagrams;
    for (uint32_t state = 0; status == EPCA_OK && state < self->profile.state_count &&
                             subject(self, false)->answer == EPCA_UNKNOWN;
         state++) {
        epca_node chance = epca_node_children(diagrams, boundary.root)[state];
        if (mpq_sgn(epca_node_number(diagrams, chance)->low) > 0)
            status = invade_box_with(self, state);
    }
    epca_rule_free(&boundary);
    return status;
}

/* ---- Listed cells: greedily ---- */

/* `held` is the states that each cell may still be in. */
static epca_status try_to_hold(epca_inquiry *self, uint32_t cell, epca_state_set *held,
                               bool *is_shared) {
    epca_profile profile;
    epca_status status =
        epca_profile_init(&profile, &self->problem.system, self->model, cell, self->error);
    epca_image image = profile.whole;
    if (status == EPCA_OK && !image.positive) {
        epca_state_set allowed[EPCA_MAX_NEIGHBORS + 1];
        for (size_t site = 0; site < profile.rule.sites.count; site++)
            allowed[site] = held[profile.rule.sites.items[site].at[EPCA_LAST_AXIS]];
        *is_shared = false;
        status = epca_words_image(&profile, allowed, &self->budget, &image);
    }
    /* While every cell has shared mass, this costs no more than reading the model did. */
    double work = WORK_PER_RULE + WORK_PER_DIAGRAM_STEP * (double)profile.rule.scope.diagrams.steps;
    if (*is_shared && !self->problem.system.graph) self->budget.left += work;
    if (status == EPCA_OK) status = epca_budget_spend(&self->budget, work);
    if (status == EPCA_OK && image.positive)
        held[cell] = epca_only_state(epca_first_state(image.positive));
    epca_profile_free(&profile);
    return status;
}

static epca_status invade_list(epca_inquiry *self, epca_state_set *held, size_t count) {
    for (size_t cell = 0; cell < count; cell++)
        held[cell] = epca_all_states(self->problem.system.state_count);
    size_t free_count = count;
    bool is_shared = true;
    for (size_t pass = 0, before = SIZE_MAX; 0 < free_count && free_count < before; pass++) {
        before = free_count;
        for (size_t i = 0; i < count; i++) {
            uint32_t cell = (uint32_t)(pass % 2 ? count - 1 - i : i);
            if (!epca_has_several_states(held[cell])) continue;
            EPCA_TRY(try_to_hold(self, cell, held, &is_shared));
            free_count -= !epca_has_several_states(held[cell]);
        }
    }
    if (free_count == 0)
        epca_conclude(self, subject(self, is_shared), EPCA_ERGODIC,
                      "Proposition 4.6 for listed cells: %s.%s",
                      is_shared ? "each cell has a state that it can take whatever its neighbours "
                                  "hold, so all can become known in one step"
                                : "in some order, each cell has a state that it can take whenever "
                                  "the cells before it are in theirs. So that configuration can be "
                                  "reached from any start, and stay",
                      is_shared ? epca_for_shared_mass_first(self) : "");
    return EPCA_OK;
}

epca_status epca_check_invasion(epca_inquiry *self) {
    const epca_system *system = &self->problem.system;
    if (system->shape == EPCA_ON_BOX) return invade_box(self);
    if (system->list.reckoned_count > 0) return EPCA_OK; /* their rules have too many cases */
    size_t count = (size_t)epca_bounds_volume(&system->cells);
    epca_state_set *held = EPCA_NEW(epca_state_set, count);
    epca_status status = held ? invade_list(self, held, count) : EPCA_NO_MEMORY(self->error);
    free(held);
    return status;
}
