#include "model/transition.h"

enum { MOST_ENTRIES = 4096 };

static epca_status find_state(const epca_document *document, const epca_model *model,
                              const yaml_node_t *node, const char *name, uint32_t *state) {
    *state = epca_model_find_state(model, name);
    if (*state != EPCA_NONE) return EPCA_OK;
    epca_place place = epca_document_place(document, node);
    epca_names_explain_unknown(&model->states, "state", name, &place, document->error);
    return EPCA_BAD_INPUT;
}

static epca_status read_state(const epca_document *document, const epca_model *model,
                              const yaml_node_t *node, uint32_t *state) {
    const char *name;
    EPCA_TRY(epca_document_name(document, node, "a state", &name));
    return find_state(document, model, node, name, state);
}

/* ---- Mixtures ---- */

static epca_status read_from(const epca_document *document, const epca_model *model,
                             const yaml_node_t *node, epca_state_set *from) {
    *from = node ? 0 : epca_all_states(epca_model_state_count(model));
    if (node && (node->type == YAML_MAPPING_NODE || epca_document_length(node) == 0))
        return EPCA_DOCUMENT_REFUSE(document, node, "'from' needs a state or a list of states");
    for (size_t i = 0; i < epca_document_length(node); i++) {
        uint32_t state;
        EPCA_TRY(read_state(document, model, epca_document_item(document, node, i), &state));
        *from |= (epca_state_set)1 << state;
    }
    return EPCA_OK;
}

static bool is_scalar(const yaml_node_t *node, const char *text) {
    return node->type == YAML_SCALAR_NODE && !strcmp((const char *)node->data.scalar.value, text);
}

/* A state whose name is no word, such as `up-left` or `?`, needs no inner quotes on its own. */
static epca_status read_next(const epca_document *document, const epca_model *model,
                             const yaml_node_t *node, const epca_formula **next) {
    for (size_t state = 0; state < epca_model_state_count(model); state++) {
        const char *name = epca_model_state_name(model, state);
        if (!is_scalar(node, name)) continue;
        epca_formula *quoted = EPCA_ARENA_NEW(document->arena, epca_formula, 1);
        if (!quoted) return EPCA_NO_MEMORY(document->error);
        *quoted = (epca_formula){
            .kind = EPCA_QUOTED, .text = name, .place = epca_document_place(document, node)};
        *next = quoted;
        return EPCA_OK;
    }
    return epca_document_formula(document, node, next);
}

static epca_status read_entry(const epca_document *document, const epca_model *model,
                              const yaml_node_t *node, epca_mixture_entry *entry) {
    enum { PROBABILITY, NEXT, FROM, FIELD_COUNT };
    static const char *const KEYS[] = {"probability", "next", "from", NULL};
    const yaml_node_t *fields[FIELD_COUNT];
    EPCA_TRY(epca_document_fields(document, node, "an entry of the rule", KEYS, fields));
    entry->place = epca_document_place(document, node);
    if (!fields[NEXT]) return EPCA_DOCUMENT_REFUSE(document, node, "this entry has no 'next'");
    if (fields[PROBABILITY] && !is_scalar(fields[PROBABILITY], "rest"))
        EPCA_TRY(epca_document_formula(document, fields[PROBABILITY], &entry->probability));
    EPCA_TRY(read_next(document, model, fields[NEXT], &entry->next));
    return read_from(document, model, fields[FROM], &entry->from);
}

epca_status epca_read_mixture(const epca_document *document, const epca_model *model,
                              const yaml_node_t *node, epca_transition *transition) {
    size_t count = epca_document_length(node);
    if (node->type != YAML_SEQUENCE_NODE || count == 0)
        return EPCA_DOCUMENT_REFUSE(document, node,
                                    "'rule' must be a list of entries, each starting "
                                    "'- probability: ...' and going on 'next: ...'");
    if (count > MOST_ENTRIES)
        return EPCA_DOCUMENT_REFUSE(document, node, "a rule may have %d entries at most",
                                    MOST_ENTRIES);
    *transition = (epca_transition){
        .place = epca_document_place(document, node),
        .entries = EPCA_ARENA_NEW(document->arena, epca_mixture_entry, count),
        .entry_count = count,
    };
    if (!transition->entries) return EPCA_NO_MEMORY(document->error);
    epca_state_set rested = 0;
    for (size_t i = 0; i < count; i++) {
        epca_mixture_entry *entry = &transition->entries[i];
        EPCA_TRY(read_entry(document, model, epca_document_item(document, node, i), entry));
        if (entry->probability) continue;
        entry->from &= ~rested;
        rested |= entry->from;
        if (!entry->from)
            return EPCA_REFUSE_AT(document->error, &entry->place,
                                  "an earlier entry already takes the 'rest' of the probability");
    }
    return EPCA_OK;
}

/* ---- Tables ---- */

typedef struct {
    const epca_document *document;
    const epca_model *model;
    size_t state_count, degree;
    const char *separators;
    bool single_letters; /* then "01" means "0 1" */
} table_reader;

static epca_status read_key(const table_reader *self, const yaml_node_t *node, size_t *row) {
    const char *text;
    EPCA_TRY(epca_document_text(self->document, node, "the neighbours' states", &text));
    bool packed = self->single_letters && self->degree > 1 && !strpbrk(text, self->separators);
    size_t found = 0;
    *row = 0;
    for (const char *at = text; *(at += strspn(at, self->separators)); found++) {
        char name[256] = {0};
        size_t length = packed ? 1 : strcspn(at, self->separators);
        memcpy(name, at, EPCA_MIN(length, sizeof name - 1));
        uint32_t state;
        EPCA_TRY(find_state(self->document, self->model, node, name, &state));
        *row = *row * self->state_count + state;
        at += length;
    }
    if (found == self->degree) return EPCA_OK;
    return EPCA_DOCUMENT_REFUSE(self->document, node,
                                "the key \"%.80s\" has %zu states, but there are %zu neighbours",
                                text, found, self->degree);
}

/* A row lists every probability, or maps some of the states to theirs. */
static epca_status read_row(const table_reader *self, const yaml_node_t *node,
                            epca_table_row *row) {
    const epca_document *document = self->document;
    size_t count = epca_document_length(node);
    bool by_name = node->type == YAML_MAPPING_NODE;
    if (!by_name && count != self->state_count)
        return EPCA_DOCUMENT_REFUSE(
            document, node, "a row needs a list of %zu probabilities, but this has %zu%s",
            self->state_count, count,
            count > self->state_count ? "; decimals take a point, not a comma" : "");
    row->probabilities = EPCA_ARENA_NEW(document->arena, const epca_formula *, self->state_count);
    if (!row->probabilities) return EPCA_NO_MEMORY(document->error);
    for (size_t i = 0; i < count; i++) {
        uint32_t state = (uint32_t)i;
        if (by_name)
            EPCA_TRY(
                read_state(document, self->model, epca_document_key(document, node, i), &state));
        if (row->probabilities[state])
            return EPCA_DOCUMENT_REFUSE(document, node, "duplicate state in this row");
        EPCA_TRY(epca_document_formula(document, epca_document_item(document, node, i),
                                       &row->probabilities[state]));
    }
    return EPCA_OK;
}

static epca_status refuse_missing_row(const table_reader *self, const epca_transition *table,
                                      size_t row, size_t row_count) {
    epca_error *error = self->document->error;
    epca_error_write(error, &table->place, "the table is missing the row \"");
    for (size_t unit = row_count / self->state_count; unit > 0; unit /= self->state_count)
        epca_error_append(error, "%s%s",
                          epca_model_state_name(self->model, row / unit % self->state_count),
                          unit > 1 ? " " : "");
    epca_error_append(error, "\"");
    return EPCA_BAD_INPUT;
}

static table_reader reader_for(const epca_document *document, const epca_model *model,
                               size_t degree) {
    table_reader self = {document, model, epca_model_state_count(model), degree, " \t,", true};
    for (size_t state = 0; state < self.state_count; state++) {
        const char *name = epca_model_state_name(model, state);
        if (strchr(name, ',')) self.separators = " \t";
        if (strlen(name) > 1) self.single_letters = false;
    }
    return self;
}

epca_status epca_read_table(const epca_document *document, const epca_model *model,
                            const yaml_node_t *node, size_t degree, epca_transition *transition) {
    table_reader self = reader_for(document, model, degree);
    if (node->type != YAML_MAPPING_NODE)
        return EPCA_DOCUMENT_REFUSE(document, node, "'table' needs rows like \"0 1\": [0.4, 0.6]");
    size_t row_count = 1;
    for (size_t i = 0; i < degree; i++)
        if ((row_count *= self.state_count) * self.state_count > EPCA_MAX_TABLE_ENTRIES)
            return EPCA_DOCUMENT_REFUSE(document, node,
                                        "a table may have %d entries at most; write a 'rule'",
                                        EPCA_MAX_TABLE_ENTRIES);
    *transition = (epca_transition){
        .place = epca_document_place(document, node),
        .rows = EPCA_ARENA_NEW(document->arena, epca_table_row, row_count),
        .table_degree = degree,
    };
    if (!transition->rows) return EPCA_NO_MEMORY(document->error);
    for (size_t i = 0, index; i < epca_document_length(node); i++) {
        const yaml_node_t *key = epca_document_key(document, node, i);
        EPCA_TRY(read_key(&self, key, &index));
        epca_table_row *row = &transition->rows[index];
        if (row->probabilities)
            return EPCA_DOCUMENT_REFUSE(document, key, "duplicate row; line %zu has the same key",
                                        row->place.line);
        row->place = epca_document_place(document, key);
        EPCA_TRY(read_row(&self, epca_document_item(document, node, i), row));
    }
    for (size_t row = 0; row < row_count; row++)
        if (!transition->rows[row].probabilities)
            return refuse_missing_row(&self, transition, row, row_count);
    return EPCA_OK;
}
