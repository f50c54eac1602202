#include "check/words.h"

enum { WORK_PER_SITE = 6, WORK_PER_FRACTION = 400 };

typedef struct walk walk;
typedef epca_status visitor(walk *self);

struct walk {
    const epca_profile *profile;
    epca_budget *budget;
    epca_state_set allowed[EPCA_MAX_NEIGHBORS + 1];
    uint8_t word[EPCA_MAX_NEIGHBORS + 1];
    visitor *visit;
    epca_image image;
    epca_axis *axis;
    size_t varied; /* the site of that axis */
};

static epca_status walk_from(walk *self, size_t site) {
    const epca_rule *rule = &self->profile->rule;
    if (site == rule->sites.count) return self->visit(self);
    epca_state_set states = self->allowed[site];
    if (site > rule->single_count && states == self->allowed[site - 1])
        states &= ~(epca_only_state(self->word[site - 1]) - 1);
    for (; states; states &= states - 1) {
        self->word[site] = (uint8_t)epca_first_state(states);
        EPCA_TRY(walk_from(self, site + 1));
    }
    return EPCA_OK;
}

/* Sites outside V keep one state. */
static void allow(walk *self, const epca_state_set *allowed) {
    const epca_profile *profile = self->profile;
    for (size_t site = 0; site < profile->rule.sites.count; site++) self->allowed[site] = 1;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        uint32_t site = profile->inputs.items[i];
        self->allowed[site] = allowed ? allowed[site] : epca_all_states(profile->state_count);
    }
}

static epca_status look_up(walk *self, epca_node *law) {
    const epca_rule *rule = &self->profile->rule;
    size_t counts = rule->sites.count > rule->single_count ? self->profile->state_count - 1 : 1;
    *law = epca_rule_law(rule, self->word);
    return epca_budget_spend(self->budget, (double)(rule->sites.count * (WORK_PER_SITE + counts)));
}

/* ---- Images ---- */

static epca_status add_to_image(walk *self) {
    epca_node law;
    EPCA_TRY(look_up(self, &law));
    epca_image_include(&self->image, self->profile->images[law]);
    return EPCA_OK;
}

static int by_set(const void *left, const void *right) {
    epca_state_set a = *(const epca_state_set *)left, b = *(const epca_state_set *)right;
    return (a > b) - (a < b);
}

epca_status epca_words_image(const epca_profile *profile, const epca_state_set *allowed,
                             epca_budget *budget, epca_image *image) {
    const epca_rule *rule = &profile->rule;
    walk self = {profile, budget, .visit = add_to_image, .image.positive = UINT64_MAX};
    allow(&self, allowed);
    qsort(self.allowed + rule->single_count, rule->sites.count - rule->single_count,
          sizeof *self.allowed, by_set);
    epca_status status = walk_from(&self, 0);
    *image = self.image;
    return status;
}

/* ---- Sections ---- */

static void add_excess(mpq_t sum, mpq_srcptr a, mpq_srcptr b) {
    if (mpq_cmp(a, b) <= 0) return;
    mpq_add(sum, sum, a);
    mpq_sub(sum, sum, b);
}

static void include_distance(epca_number *influence, const epca_profile *profile, epca_node from,
                             epca_node to) {
    epca_number distance;
    epca_number_init(&distance);
    for (size_t state = 0; state < profile->state_count; state++) {
        const epca_number *a = epca_profile_chance(profile, from, state);
        const epca_number *b = epca_profile_chance(profile, to, state);
        add_excess(distance.low, a->low, b->high);
        add_excess(distance.high, a->high, b->low);
    }
    if (mpq_cmp(distance.low, influence->low) < 0) mpq_set(influence->low, distance.low);
    if (mpq_cmp(distance.high, influence->high) > 0) mpq_set(influence->high, distance.high);
    epca_number_clear(&distance);
}

static epca_status add_section(walk *self) {
    size_t state_count = self->profile->state_count, known = epca_axis_section_count(self->axis);
    epca_node laws[EPCA_MAX_STATES] = {0};
    for (size_t state = 0; state < state_count; state++) {
        self->word[self->varied] = (uint8_t)state;
        EPCA_TRY(look_up(self, &laws[state]));
    }
    uint32_t index = epca_interner_add(&self->axis->sections, laws, state_count * sizeof *laws);
    if (index == EPCA_NONE) return EPCA_NO_MEMORY(self->budget->error);
    for (size_t a = 1; index == known && a < state_count; a++) {
        EPCA_TRY(epca_budget_spend(self->budget, (double)(a * state_count * WORK_PER_FRACTION)));
        for (size_t b = 0; b < a; b++)
            include_distance(&self->axis->influence, self->profile, laws[a], laws[b]);
    }
    return EPCA_OK;
}

epca_status epca_sections_init(epca_sections *self, const epca_profile *profile,
                               epca_budget *budget) {
    size_t single_count = profile->rule.single_count;
    *self = (epca_sections){.axes = EPCA_NEW(epca_axis, single_count + 1)};
    if (!self->axes) return EPCA_NO_MEMORY(budget->error);
    for (; self->count <= single_count; self->count++) {
        epca_number_init(&self->axes[self->count].influence);
        mpq_set_ui(self->axes[self->count].influence.low, 1, 1);
    }
    for (size_t i = 0; i < profile->inputs.count; i++) {
        size_t site = profile->inputs.items[i];
        if (site > single_count) continue;
        walk along = {profile, budget, .visit = add_section, .axis = &self->axes[site],
                      .varied = site};
        allow(&along, NULL);
        along.allowed[site] = 1;
        EPCA_TRY(walk_from(&along, 0));
    }
    self->is_complete = true;
    return EPCA_OK;
}

void epca_sections_free(epca_sections *self) {
    for (size_t i = 0; i < self->count; i++) {
        epca_interner_free(&self->axes[i].sections);
        epca_number_clear(&self->axes[i].influence);
    }
    free(self->axes);
}
