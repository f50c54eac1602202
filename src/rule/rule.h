/* A transition function f at given parameters: a decision diagram whose leaves are exact laws. */
#ifndef EPCA_RULE_RULE_H
#define EPCA_RULE_RULE_H

#include "model/scope.h"

/* Variable i of the diagram is the state at `sites[i]`, for the first `single_count` sites. The
 * others form the crowd, which the rule only counts. Each leaf is a tuple of probabilities. */
typedef struct {
    epca_scope scope;
    epca_node root;
    EPCA_ARRAY(epca_point) sites;
    size_t single_count;
} epca_rule;

/* The rule of the cell at `own_site`, whose neighbours are at `sites`. On a small torus some of
 * these coincide, and become one variable. Free the rule whatever the status. */
epca_status epca_rule_init(epca_rule *self, const epca_model *model, const epca_cell *cell,
                           epca_point own_site, const epca_point *sites, epca_error *error);

/* A rule that reads nothing. `law` is as the boundary of epca_domain; messages call it `subject`.
 */
epca_status epca_rule_init_law(epca_rule *self, const epca_model *model, const char *law,
                               const char *subject, epca_error *error);

#define EPCA_BOUNDARY_SUBJECT "the boundary"

static inline epca_status epca_rule_init_boundary(epca_rule *self, const epca_model *model,
                                                  const char *law, epca_error *error) {
    return epca_rule_init_law(self, model, law, EPCA_BOUNDARY_SUBJECT, error);
}

/* The leaf for these states of the sites. */
epca_node epca_rule_law(const epca_rule *self, const uint8_t *states);

void epca_rule_free(epca_rule *self);

#endif
