/* YAML as model files use it: every scalar is text, and every complaint has a line. */
#ifndef EPCA_MODEL_DOCUMENT_H
#define EPCA_MODEL_DOCUMENT_H

#include "formula/formula.h"

#include <yaml.h>

typedef struct {
    yaml_document_t yaml;
    const char *source;
    epca_arena *arena; /* receives formulas and names */
    epca_error *error;
} epca_document;

/* Needs all fields but `yaml`. After success, release it with yaml_document_delete. */
epca_status epca_document_load(epca_document *self, const char *text, size_t length);

/* For a text that was refused: if it shows that it was pasted from a page, says that instead. */
void epca_document_blame_paste(const epca_document *self, const char *text, size_t length);

epca_place epca_document_place(const epca_document *self, const yaml_node_t *node);

#define EPCA_DOCUMENT_REFUSE(self, node, ...)                                                      \
    EPCA_REFUSE_AT((self)->error, (epca_place[]){epca_document_place(self, node)}, __VA_ARGS__)

/* The number of items in a list or pairs in a mapping; a scalar counts as a list of itself. */
size_t epca_document_length(const yaml_node_t *node);

/* An item of a list, or a value of a mapping. */
const yaml_node_t *epca_document_item(const epca_document *self, const yaml_node_t *node,
                                      size_t index);
const yaml_node_t *epca_document_key(const epca_document *self, const yaml_node_t *mapping,
                                     size_t index);

/* Whether the node is absent, or is a key's missing value. */
bool epca_document_is_blank(const yaml_node_t *node);

/* The text of a scalar, which lasts as long as the document. `what` names it in complaints. */
epca_status epca_document_text(const epca_document *self, const yaml_node_t *node, const char *what,
                               const char **text);

/* The same for text on one line that is not empty. */
epca_status epca_document_name(const epca_document *self, const yaml_node_t *node, const char *what,
                               const char **name);

epca_status epca_document_formula(const epca_document *self, const yaml_node_t *node,
                                  const epca_formula **formula);

/* Finds the value of each of `keys`, which end in NULL, and refuses any other or repeated key. */
epca_status epca_document_fields(const epca_document *self, const yaml_node_t *mapping,
                                 const char *what, const char *const *keys,
                                 const yaml_node_t **values);

#endif
