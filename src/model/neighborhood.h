/* Reads the `neighbors` of a model file. */
#ifndef EPCA_MODEL_NEIGHBORHOOD_H
#define EPCA_MODEL_NEIGHBORHOOD_H

#include "model/document.h"
#include "model/model.h"

/* Reads offsets, and settles the model's dimension. `dimension` may be NULL. */
epca_status epca_read_offsets(const epca_document *document, epca_model *model,
                              const yaml_node_t *node, const yaml_node_t *dimension,
                              epca_cell *cell);

/* Reads the names of listed cells. */
epca_status epca_read_listed_neighbors(const epca_document *document, const epca_model *model,
                                       const yaml_node_t *node, epca_cell *cell);

#endif
