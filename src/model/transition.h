/* Reads the `rule` or `table` of a model file. */
#ifndef EPCA_MODEL_TRANSITION_H
#define EPCA_MODEL_TRANSITION_H

#include "model/document.h"
#include "model/model.h"

epca_status epca_read_mixture(const epca_document *document, const epca_model *model,
                              const yaml_node_t *node, epca_transition *transition);

epca_status epca_read_table(const epca_document *document, const epca_model *model,
                            const yaml_node_t *node, size_t degree, epca_transition *transition);

#endif
