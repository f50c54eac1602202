/* Questions about a rule that range over the words of its neighbourhood. Neighbours that the rule
 * only counts are alike, so one order of their states stands for all. */
#ifndef EPCA_CHECK_WORDS_H
#define EPCA_CHECK_WORDS_H

#include "check/profile.h"

/* Of the laws where the state at each of the rule's sites is among those `allowed` there. */
epca_status epca_words_image(const epca_profile *profile, const epca_state_set *allowed,
                             epca_budget *budget, epca_image *image);

/* A section is the laws that one neighbour's states give, while the others' states stay fixed.
 * An axis holds the distinct sections along a neighbour. */
typedef struct {
    epca_interner sections;
    epca_number influence; /* encloses the total variation between any two laws of a section */
} epca_axis;

typedef struct {
    epca_axis *axes; /* one for each single site, then one for the whole crowd */
    size_t count;
    bool is_complete;
} epca_sections;

/* Free the sections whatever the status. */
epca_status epca_sections_init(epca_sections *self, const epca_profile *profile,
                               epca_budget *budget);
void epca_sections_free(epca_sections *self);

static inline const epca_axis *epca_sections_along(const epca_sections *self,
                                                   const epca_profile *profile, size_t neighbor) {
    return &self->axes[EPCA_MIN(profile->inputs.items[neighbor], profile->rule.single_count)];
}

static inline size_t epca_axis_section_count(const epca_axis *self) {
    return self->sections.keys.count;
}

/* By the neighbour's state. */
static inline const epca_node *epca_axis_laws(const epca_axis *self, size_t section) {
    return self->sections.keys.items[section].bytes;
}

#endif
