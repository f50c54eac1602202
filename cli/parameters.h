/* The -p options. */
#ifndef CLI_PARAMETERS_H
#define CLI_PARAMETERS_H

#include "arguments.h"

/* A name that the model lacks is added if another argument uses it, and is an error otherwise. */
epca_status parameters_apply(const arguments *args, epca_model *model, epca_sweep **sweep,
                             epca_error *error);

#endif
