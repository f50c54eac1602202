/* The names of an envelope's sets, as the states of a model. */
#ifndef EPCA_ENVELOPE_LETTERS_H
#define EPCA_ENVELOPE_LETTERS_H

#include "envelope/envelope.h"

typedef struct {
    const char *names[EPCA_MAX_STATES]; /* in the order of the alphabet */
    epca_names store;
} epca_letters;

/* A single state keeps its name, the set of all is `?`, and any other is like `S|I`. Reorders the
 * alphabet if a model could not list it as it is. Free the store whatever the status. */
epca_status epca_letters_init(epca_letters *self, epca_envelope *envelope, epca_error *error);

#endif
