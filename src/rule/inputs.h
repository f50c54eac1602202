/* What the names in a cell's rule stand for: its inputs, their counts, and the subformulas. */
#ifndef EPCA_RULE_INPUTS_H
#define EPCA_RULE_INPUTS_H

#include "rule/rule.h"

typedef struct {
    epca_rule *rule;
    const epca_cell *cell;
    uint32_t own;        /* the input that is the cell itself */
    uint32_t *neighbors; /* the input that each neighbour is */
    epca_node *lets;
    epca_node counts[EPCA_MAX_STATES];
} epca_inputs;

/* Orders the rule's sites, and teaches its scope the names. Failures go to that scope. Neighbours
 * that no formula names form the crowd, if there is to be one. */
void epca_inputs_init(epca_inputs *self, epca_rule *rule, const epca_cell *cell,
                      epca_point own_site, const epca_point *sites, bool has_crowd);

void epca_inputs_free(epca_inputs *self);

/* Appends " when x = 0, count(1) = 2", for the leaves that are being combined. */
void epca_inputs_append_case(const epca_inputs *self);

#endif
