#include "model/model.h"

#include "model/graph.h"

#include <stdio.h>

epca_model *epca_model_new(const char *source) {
    epca_model *self = EPCA_NEW(epca_model, 1);
    if (!self) return NULL;
    self->values = EPCA_ARENA_NEW(&self->arena, epca_number, EPCA_MAX_STATES);
    for (size_t i = 0; self->values && i < EPCA_MAX_STATES; i++) epca_number_init(&self->values[i]);
    self->description = "";
    self->source = epca_arena_copy_text(&self->arena, source, strlen(source));
    if (self->source && self->values) return self;
    epca_model_free(self);
    return NULL;
}

static void free_definitions(epca_definitions *self) {
    epca_interner_free(&self->names);
    free(self->definitions.items);
}

void epca_model_free(epca_model *self) {
    if (!self) return;
    for (size_t i = 0; self->values && i < EPCA_MAX_STATES; i++)
        epca_number_clear(&self->values[i]);
    free_definitions(&self->parameters);
    free_definitions(&self->lets);
    free_definitions(&self->requirements);
    free_definitions(&self->pins);
    epca_interner_free(&self->states);
    epca_interner_free(&self->cell_names);
    epca_arena_free(&self->arena);
    free(self);
}

/* ---- States ---- */

static bool read_decimal(const char *text, size_t length, epca_number *value) {
    char digits[64];
    if (length == 0 || length >= sizeof digits || epca_decimal_length(text) != length) return false;
    memcpy(digits, text, length);
    digits[length] = '\0';
    return epca_number_set_decimal(value, digits) == EPCA_NO_FAULT;
}

bool epca_read_number(const char *text, epca_number *value) {
    /* A number that is copied from a paper has a typeset minus, or an en dash. */
    bool is_typeset = !strncmp(text, "\xe2\x88\x92", 3) || !strncmp(text, "\xe2\x80\x93", 3);
    bool negative = is_typeset || *text == '-';
    text += is_typeset ? 3 : negative || *text == '+';
    size_t length = strcspn(text, "/");
    const char *divisor = text[length] ? text + length + 1 : "1";
    epca_number top, bottom;
    epca_number_init(&top);
    epca_number_init(&bottom);
    bool read = read_decimal(text, length, &top) && read_decimal(divisor, strlen(divisor), &bottom);
    if (read && negative) mpq_neg(top.low, top.low), mpq_neg(top.high, top.high);
    read = read && !epca_number_apply(value, EPCA_DIVIDE, (const epca_number *[]){&top, &bottom});
    epca_number_clear(&top);
    epca_number_clear(&bottom);
    return read;
}

static uint32_t state_worth(const epca_model *self, const epca_number *value) {
    for (uint32_t state = 0; state < epca_model_state_count(self); state++)
        if (mpq_equal(self->values[state].low, value->low)) return state;
    return EPCA_NONE;
}

epca_status epca_model_add_state(epca_model *self, const char *name, const epca_place *place,
                                 epca_error *error) {
    size_t position = epca_model_state_count(self);
    if (position == EPCA_MAX_STATES)
        return EPCA_REFUSE_AT(error, place, "a model may have %d states at most", EPCA_MAX_STATES);
    if (epca_names_find(&self->states, name) != EPCA_NONE)
        return EPCA_REFUSE_AT(error, place, "the state '%.80s' is listed twice", name);
    if (strcmp(name, "self") == 0 || strcmp(name, "degree") == 0)
        return EPCA_REFUSE_AT(error, place, "a state cannot be called '%s'", name);
    epca_number *value = &self->values[position];
    if (!epca_read_number(name, value)) epca_number_set_integer(value, (long)position);
    uint32_t twin = state_worth(self, value);
    if (twin != EPCA_NONE)
        return EPCA_REFUSE_AT(error, place,
                              "the states '%.80s' and '%.80s' are worth the same in formulas (a "
                              "name is worth its position in the list)",
                              epca_model_state_name(self, twin), name);
    bool added = epca_interner_add(&self->states, name, strlen(name)) != EPCA_NONE;
    return added ? EPCA_OK : EPCA_NO_MEMORY(error);
}

bool epca_model_state_is_number(const epca_model *self, size_t state) {
    epca_number value;
    epca_number_init(&value);
    bool is_number = epca_read_number(epca_model_state_name(self, state), &value);
    epca_number_clear(&value);
    return is_number;
}

uint32_t epca_model_find_state(const epca_model *self, const char *text) {
    uint32_t state = epca_names_find(&self->states, text);
    if (state != EPCA_NONE) return state;
    epca_number value;
    epca_number_init(&value);
    if (epca_read_number(text, &value)) state = state_worth(self, &value);
    epca_number_clear(&value);
    return state != EPCA_NONE && epca_model_state_is_number(self, state) ? state : EPCA_NONE;
}

/* ---- Definitions ---- */

epca_status epca_model_check_new_name(const epca_model *self, const char *name,
                                      const epca_place *place, epca_error *error) {
    if (!epca_is_free_name(name))
        return EPCA_REFUSE_AT(error, place,
                              "'%.80s' cannot be a name: use letters, digits and _, start with a "
                              "letter, and avoid and, or, not, self, degree and rest",
                              name);
    const char *meaning = NULL;
    if (epca_names_find(&self->states, name) != EPCA_NONE) meaning = "a state";
    if (epca_names_find(&self->parameters.names, name) != EPCA_NONE) meaning = "a parameter";
    if (epca_names_find(&self->lets.names, name) != EPCA_NONE) meaning = "a subformula";
    if (!meaning) return EPCA_OK;
    return EPCA_REFUSE_AT(error, place, "'%.80s' is already the name of %s", name, meaning);
}

epca_status epca_definitions_add(epca_definitions *self, const char *name,
                                 epca_definition definition, epca_error *error) {
    if (!EPCA_RESERVE(&self->definitions, self->definitions.count + 1))
        return EPCA_NO_MEMORY(error);
    uint32_t index = epca_interner_add(&self->names, name, strlen(name));
    if (index == EPCA_NONE) return EPCA_NO_MEMORY(error);
    self->definitions.items[index] = definition;
    self->definitions.count = epca_names_count(&self->names);
    return EPCA_OK;
}

static epca_status define(epca_model *self, const char *subject, const char *text,
                          epca_definition *definition, epca_error *error) {
    epca_definition made = {
        .text = epca_arena_copy_text(&self->arena, text, strlen(text)),
        .place = {epca_arena_copy_text(&self->arena, subject, strlen(subject))}};
    if (!made.text || !made.place.source) return EPCA_NO_MEMORY(error);
    EPCA_TRY(epca_formula_parse(text, made.place, &self->arena, &made.formula, error));
    *definition = made;
    return EPCA_OK;
}

epca_status epca_model_set_parameter(epca_model *self, const char *name, const char *formula,
                                     epca_error *error) {
    uint32_t index = epca_names_find(&self->parameters.names, name);
    if (index == EPCA_NONE) {
        epca_names_explain_unknown(&self->parameters.names, "parameter", name, NULL, error);
        return EPCA_BAD_INPUT;
    }
    char subject[128];
    snprintf(subject, sizeof subject, "the parameter %.80s", name);
    return define(self, subject, formula, &self->parameters.definitions.items[index], error);
}

epca_status epca_model_add_parameter(epca_model *self, const char *name, epca_error *error) {
    if (epca_names_find(&self->parameters.names, name) != EPCA_NONE) return EPCA_OK;
    EPCA_TRY(epca_model_check_new_name(self, name, NULL, error));
    epca_definition unset = {.place = {self->source}};
    return epca_definitions_add(&self->parameters, name, unset, error);
}

epca_status epca_model_set_update_probability(epca_model *self, const char *formula,
                                              epca_error *error) {
    epca_definition definition;
    EPCA_TRY(define(self, "the update probability", formula, &definition, error));
    self->update_probability = definition.formula;
    return EPCA_OK;
}

/* ---- Fields ---- */

const char *epca_model_description(const epca_model *self) {
    return self->description;
}

const char *epca_model_text(const epca_model *self, size_t *length) {
    *length = self->text_length;
    return self->text;
}

int epca_model_dimension(const epca_model *self) {
    return self->dimension;
}

size_t epca_model_state_count(const epca_model *self) {
    return epca_names_count(&self->states);
}

const char *epca_model_state_name(const epca_model *self, size_t state) {
    return epca_names_at(&self->states, state);
}

size_t epca_model_cell_count(const epca_model *self) {
    return epca_names_count(&self->cell_names);
}

const char *epca_model_cell_name(const epca_model *self, size_t cell) {
    return epca_names_at(&self->cell_names, cell);
}

size_t epca_domain_cell_count(const epca_domain *self, const epca_model *model) {
    return epca_names_count(epca_cell_names(model, self->graph));
}

const char *epca_domain_cell_name(const epca_domain *self, const epca_model *model, size_t cell) {
    return epca_names_at(epca_cell_names(model, self->graph), cell);
}

size_t epca_model_parameter_count(const epca_model *self) {
    return self->parameters.definitions.count;
}

const char *epca_model_parameter_name(const epca_model *self, size_t parameter) {
    return epca_names_at(&self->parameters.names, parameter);
}

const char *epca_model_parameter_formula(const epca_model *self, size_t parameter) {
    return self->parameters.definitions.items[parameter].text;
}

size_t epca_model_state_position(const epca_model *self, const char *name) {
    return EPCA_MIN(epca_model_find_state(self, name), epca_model_state_count(self));
}
