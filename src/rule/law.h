/* Checks on probabilities, shared by every way of writing a law. Each returns false once the
 * scope has failed; if it failed there, the message ends so that the caller can say when. */
#ifndef EPCA_RULE_LAW_H
#define EPCA_RULE_LAW_H

#include "model/scope.h"

/* That the leaf is a number from 0 to 1. */
bool epca_check_probability(epca_scope *scope, epca_node leaf, const epca_place *place);

/* That a total is 1 or, if something takes the rest, at most 1. */
bool epca_check_total(epca_scope *scope, epca_node total, bool has_rest, const epca_place *place);

/* Checks a probability for each state, and makes their leaf. */
epca_node epca_law_from(epca_scope *scope, const epca_node *probabilities, const epca_place *place);

/* However small a chance is, an exact answer may hang on its first 64 binary digits. Gives
 * EPCA_NO_ANSWER if its enclosure does not fix them. */
epca_status epca_check_leading_digits(const epca_number *chance, epca_error *error);

#endif
