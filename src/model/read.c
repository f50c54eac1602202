/* The top level of a model file. */
#include "model/aliases.h"
#include "model/boolean_network.h"
#include "model/neighborhood.h"
#include "model/transition.h"

/* The first three are also the fields of a listed cell. */
enum {
    NEIGHBORS,
    RULE,
    TABLE,
    STATES,
    DESCRIPTION,
    PARAMETERS,
    REQUIRE,
    DIMENSION,
    LET,
    CELLS,
    UPDATE,
    PIN,
    FIELD_COUNT
};
static const char *const CELL_KEYS[] = {"neighbors", "rule", "table", NULL};
static const char *const KEYS[] = {"neighbors",  "rule",    "table",     "states", "description",
                                   "parameters", "require", "dimension", "let",    "cells",
                                   "update",     "pin",     NULL};

typedef struct {
    epca_document document;
    epca_model *model;
    const epca_transition **transitions; /* by YAML node, so that an alias is read once */
} reader;

static epca_status keep_text(reader *self, const yaml_node_t *node, const char *what,
                             const char **kept) {
    const char *text;
    EPCA_TRY(epca_document_text(&self->document, node, what, &text));
    *kept = epca_arena_copy_text(&self->model->arena, text, strlen(text));
    return *kept ? EPCA_OK : EPCA_NO_MEMORY(self->document.error);
}

static epca_status read_states(reader *self, const yaml_node_t *node) {
    const epca_document *document = &self->document;
    if (!node || node->type != YAML_SEQUENCE_NODE || epca_document_length(node) < 2)
        return EPCA_DOCUMENT_REFUSE(document, node,
                                    "a model needs a list of two or more states: 'states: [0, 1]'");
    for (size_t i = 0; i < epca_document_length(node); i++) {
        const yaml_node_t *item = epca_document_item(document, node, i);
        epca_place place = epca_document_place(document, item);
        const char *name;
        EPCA_TRY(epca_document_name(document, item, "a state", &name));
        EPCA_TRY(epca_model_add_state(self->model, name, &place, document->error));
    }
    return EPCA_OK;
}

static epca_status read_definition(reader *self, const yaml_node_t *node,
                                   epca_definition *definition) {
    EPCA_TRY(epca_document_formula(&self->document, node, &definition->formula));
    return keep_text(self, node, "a formula", &definition->text);
}

static epca_status read_definitions(reader *self, const yaml_node_t *node, epca_definitions *into) {
    const epca_document *document = &self->document;
    if (epca_document_length(node) > 0 && node->type != YAML_MAPPING_NODE)
        return EPCA_DOCUMENT_REFUSE(document, node, "expected pairs of the form 'name: formula'");
    for (size_t i = 0; i < epca_document_length(node); i++) {
        const yaml_node_t *key = epca_document_key(document, node, i);
        const yaml_node_t *value = epca_document_item(document, node, i);
        epca_definition definition = {.place = epca_document_place(document, key)};
        const char *name;
        EPCA_TRY(epca_document_name(document, key, "a name", &name));
        if (epca_decimal_length(name) && epca_document_is_blank(value))
            return EPCA_DOCUMENT_REFUSE(document, key, "decimals take a point, not a comma");
        EPCA_TRY(epca_model_check_new_name(self->model, name, &definition.place, document->error));
        if (into != &self->model->parameters || !epca_document_is_blank(value))
            EPCA_TRY(read_definition(self, value, &definition));
        EPCA_TRY(epca_definitions_add(into, name, definition, document->error));
    }
    return EPCA_OK;
}

static epca_status read_requirements(reader *self, const yaml_node_t *node) {
    const epca_document *document = &self->document;
    if (node && node->type == YAML_MAPPING_NODE)
        return EPCA_DOCUMENT_REFUSE(document, node, "'require' needs a formula or a list of them");
    for (size_t i = 0; i < epca_document_length(node); i++) {
        const yaml_node_t *item = epca_document_item(document, node, i);
        epca_definition definition = {.place = epca_document_place(document, item)};
        EPCA_TRY(read_definition(self, item, &definition));
        EPCA_TRY(epca_definitions_add(&self->model->requirements, definition.text, definition,
                                      document->error));
    }
    return EPCA_OK;
}

static epca_status read_transition(reader *self, const yaml_node_t *owner,
                                   const yaml_node_t *const *fields, epca_cell *cell) {
    const epca_document *document = &self->document;
    if (!fields[RULE] == !fields[TABLE])
        return EPCA_DOCUMENT_REFUSE(document, fields[RULE] ? fields[TABLE] : owner,
                                    "give either a 'rule' or a 'table'");
    const yaml_node_t *node = fields[RULE] ? fields[RULE] : fields[TABLE];
    const epca_transition **known = &self->transitions[node - document->yaml.nodes.start];
    if (!*known || !(*known)->rows != !fields[TABLE] ||
        (fields[TABLE] && (*known)->table_degree != cell->degree)) {
        epca_transition *transition = EPCA_ARENA_NEW(document->arena, epca_transition, 1);
        if (!transition) return EPCA_NO_MEMORY(document->error);
        EPCA_TRY(fields[RULE]
                     ? epca_read_mixture(document, self->model, node, transition)
                     : epca_read_table(document, self->model, node, cell->degree, transition));
        *known = transition;
    }
    cell->transition = *known;
    return EPCA_OK;
}

static epca_status read_cell_names(reader *self, const yaml_node_t *node) {
    const epca_document *document = &self->document;
    if (node->type != YAML_MAPPING_NODE || epca_document_length(node) == 0)
        return EPCA_DOCUMENT_REFUSE(document, node, "'cells' must map names to cells");
    for (size_t i = 0; i < epca_document_length(node); i++) {
        const yaml_node_t *key = epca_document_key(document, node, i);
        const char *name;
        EPCA_TRY(epca_document_name(document, key, "the name of a cell", &name));
        uint32_t index = epca_interner_add(&self->model->cell_names, name, strlen(name));
        if (index == EPCA_NONE) return EPCA_NO_MEMORY(document->error);
        if (index < i) return EPCA_DOCUMENT_REFUSE(document, key, "duplicate cell '%.80s'", name);
    }
    return EPCA_OK;
}

static epca_status read_listed_cells(reader *self, const yaml_node_t *const *top) {
    const epca_document *document = &self->document;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (top[field] && (field <= TABLE || field == DIMENSION))
            return EPCA_DOCUMENT_REFUSE(document, top[field],
                                        "a model with 'cells' has no '%s' of its own", KEYS[field]);
    EPCA_TRY(read_cell_names(self, top[CELLS]));
    size_t count = epca_model_cell_count(self->model);
    epca_cell *cells = self->model->cells = EPCA_ARENA_NEW(document->arena, epca_cell, count);
    if (!cells) return EPCA_NO_MEMORY(document->error);
    for (size_t i = 0; i < count; i++) {
        const yaml_node_t *node = epca_document_item(document, top[CELLS], i), *fields[TABLE + 1];
        EPCA_TRY(epca_document_fields(document, node, "a cell", CELL_KEYS, fields));
        EPCA_TRY(epca_read_listed_neighbors(document, self->model, fields[NEIGHBORS], &cells[i]));
        EPCA_TRY(read_transition(self, node, fields, &cells[i]));
    }
    return EPCA_OK;
}

static epca_status read_lattice(reader *self, const yaml_node_t *root,
                                const yaml_node_t *const *fields) {
    const epca_document *document = &self->document;
    if (!fields[NEIGHBORS] && (!fields[RULE] || fields[DIMENSION]))
        return EPCA_DOCUMENT_REFUSE(document, root, "a model needs 'neighbors' or 'cells'");
    epca_cell *cell = self->model->cells = EPCA_ARENA_NEW(document->arena, epca_cell, 1);
    if (!cell) return EPCA_NO_MEMORY(document->error);
    if (fields[NEIGHBORS])
        EPCA_TRY(
            epca_read_offsets(document, self->model, fields[NEIGHBORS], fields[DIMENSION], cell));
    return read_transition(self, root, fields, cell);
}

static epca_status read_update(reader *self, const yaml_node_t *node) {
    const char *text = "synchronous";
    if (node) EPCA_TRY(epca_document_name(&self->document, node, "a kind of update", &text));
    self->model->is_swept = strcmp(text, "sweep") == 0;
    if (self->model->is_swept || strcmp(text, "synchronous") == 0) return EPCA_OK;
    return EPCA_DOCUMENT_REFUSE(&self->document, node,
                                "'update' is synchronous or sweep, not '%.40s'", text);
}

static epca_status read_pins(reader *self, const yaml_node_t *node) {
    const epca_document *document = &self->document;
    if (node && node->type == YAML_MAPPING_NODE)
        return EPCA_DOCUMENT_REFUSE(document, node, "'pin' needs a list such as [\"0=1\"]");
    for (size_t i = 0; i < epca_document_length(node); i++) {
        const yaml_node_t *item = epca_document_item(document, node, i);
        epca_definition pin = {.place = epca_document_place(document, item)};
        EPCA_TRY(keep_text(self, item, "a pin", &pin.text));
        if (!EPCA_PUSH(&self->model->pins.definitions, pin)) return EPCA_NO_MEMORY(document->error);
    }
    return EPCA_OK;
}

static epca_status read_model(reader *self) {
    const yaml_node_t *root = yaml_document_get_root_node(&self->document.yaml),
                      *fields[FIELD_COUNT];
    epca_model *model = self->model;
    EPCA_TRY(epca_check_aliases(&self->document));
    EPCA_TRY(epca_document_fields(&self->document, root, "a model", KEYS, fields));
    if (fields[DESCRIPTION])
        EPCA_TRY(keep_text(self, fields[DESCRIPTION], "a description", &model->description));
    EPCA_TRY(read_update(self, fields[UPDATE]));
    EPCA_TRY(read_pins(self, fields[PIN]));
    EPCA_TRY(read_states(self, fields[STATES]));
    EPCA_TRY(read_definitions(self, fields[PARAMETERS], &model->parameters));
    EPCA_TRY(read_definitions(self, fields[LET], &model->lets));
    EPCA_TRY(read_requirements(self, fields[REQUIRE]));
    return fields[CELLS] ? read_listed_cells(self, fields) : read_lattice(self, root, fields);
}

epca_status epca_model_parse(const char *text, size_t length, const char *source,
                             epca_model **model, epca_error *error) {
    *model = NULL;
    if (epca_is_boolean_network(text, length, source))
        return epca_read_boolean_network(text, length, source, model, error);
    reader self = {.model = epca_model_new(source)};
    if (!self.model) return EPCA_NO_MEMORY(error);
    self.document =
        (epca_document){.source = self.model->source, .arena = &self.model->arena, .error = error};
    epca_status status = epca_document_load(&self.document, text, length);
    if (status == EPCA_OK) {
        self.model->text = epca_arena_copy_text(&self.model->arena, text, length);
        self.model->text_length = length;
        yaml_document_t *yaml = &self.document.yaml;
        self.transitions = EPCA_NEW(const epca_transition *, yaml->nodes.top - yaml->nodes.start);
        status = self.transitions && self.model->text ? read_model(&self) : EPCA_NO_MEMORY(error);
        free(self.transitions);
        yaml_document_delete(yaml);
    }
    if (status == EPCA_BAD_INPUT) epca_document_blame_paste(&self.document, text, length);
    if (status == EPCA_OK)
        *model = self.model;
    else
        epca_model_free(self.model);
    return status;
}
