/* A model at each point of a grid of parameters. The points share all else with it. */
#include "model/scope.h"

#include <stdio.h>

enum { MOST_POINTS = 100000, MOST_VISITS = 1 << 20, MOST_DECIMALS = 40 };

typedef struct {
    size_t parameter;
    const char *values;
    epca_place place;
} axis;

struct epca_sweep {
    epca_arena arena;
    epca_model draft; /* the point that is being made */
    EPCA_ARRAY(axis) axes;
    const char *where;
    size_t visits;
    EPCA_ARRAY(const epca_model *) points;
    epca_error *error;
};

static bool copy_model(epca_sweep *self, epca_model *copy, const epca_model *model) {
    size_t count = epca_model_parameter_count(model);
    epca_definition *definitions = EPCA_ARENA_NEW(&self->arena, epca_definition, count + 1);
    if (!definitions || !copy) return false;
    for (size_t i = 0; i < count; i++) definitions[i] = model->parameters.definitions.items[i];
    *copy = *model;
    copy->parameters.definitions.items = definitions;
    return true;
}

static epca_status set(epca_sweep *self, const axis *along, const char *text, size_t length) {
    for (; length > 0 && *text == ' '; length--) text++;
    epca_definition *definition = &self->draft.parameters.definitions.items[along->parameter];
    *definition =
        (epca_definition){epca_arena_copy_text(&self->arena, text, length), NULL, along->place};
    if (!definition->text) return EPCA_NO_MEMORY(self->error);
    return epca_formula_parse(definition->text, along->place, &self->arena, &definition->formula,
                              self->error);
}

static epca_status evaluate(epca_sweep *self, const char *text, size_t length, epca_place place,
                            epca_number *value) {
    epca_scope scope;
    epca_scope_init(&scope, &self->draft, place, self->error);
    epca_node leaf = epca_scope_read_constant(&scope, text, length);
    if (!scope.diagrams.status) epca_number_set(value, epca_node_number(&scope.diagrams, leaf));
    return epca_scope_free(&scope);
}

/* ---- Walking the grid, with the first axis slowest ---- */

static epca_status add_point(epca_sweep *self) {
    if (self->where) {
        epca_number condition;
        epca_number_init(&condition);
        epca_status status = evaluate(self, self->where, strlen(self->where),
                                      (epca_place){"the condition on the points", 0}, &condition);
        bool is_kept = epca_number_truth(&condition) == EPCA_TRUE;
        epca_number_clear(&condition);
        if (status != EPCA_OK || !is_kept) return status;
    }
    if (self->points.count == MOST_POINTS)
        return EPCA_REFUSE(self->error, "a sweep may have %d points at most", MOST_POINTS);
    epca_model *point = EPCA_ARENA_NEW(&self->arena, epca_model, 1);
    return copy_model(self, point, &self->draft) && EPCA_PUSH(&self->points, point)
               ? EPCA_OK
               : EPCA_NO_MEMORY(self->error);
}

static epca_status walk(epca_sweep *self, size_t level);

static epca_status visit(epca_sweep *self, size_t level, const char *text, size_t length) {
    if (++self->visits > MOST_VISITS)
        return EPCA_REFUSE(self->error,
                           "a grid may have 2^20 points at most, before any are left out");
    EPCA_TRY(set(self, &self->axes.items[level], text, length));
    return walk(self, level + 1);
}

/* As a decimal where that is exact and short, and otherwise as a fraction. Free the text. */
static char *spell(mpq_srcptr value) {
    mpz_t whole, unit, fraction;
    mpz_inits(whole, unit, fraction, NULL);
    int decimals = 0;
    for (mpz_set_ui(unit, 1); decimals < MOST_DECIMALS && !mpz_divisible_p(unit, mpq_denref(value));
         decimals++)
        mpz_mul_ui(unit, unit, 10);
    mpz_tdiv_qr(whole, fraction, mpq_numref(value), mpq_denref(value));
    mpz_mul(fraction, fraction, unit);
    mpz_tdiv_q(fraction, fraction, mpq_denref(value));
    mpz_abs(whole, whole), mpz_abs(fraction, fraction);
    size_t size = mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) +
                  MOST_DECIMALS + 4;
    char *text = malloc(size);
    if (text && decimals % MOST_DECIMALS == 0)
        mpq_get_str(text, 10, value);
    else if (text)
        gmp_snprintf(text, size, "%s%Zd.%0*Zd", mpq_sgn(value) < 0 ? "-" : "", whole, decimals,
                     fraction);
    mpz_clears(whole, unit, fraction, NULL);
    return text;
}

enum { FROM, TO, STEP, RANGE_PARTS };

static epca_status read_range(epca_sweep *self, const axis *along, const char *text, size_t length,
                              epca_number *parts, bool *multiplies) {
    const char *end = text + length;
    for (int part = FROM; part < RANGE_PARTS; part++) {
        size_t own = EPCA_MIN(epca_item_length(text, ":"), (size_t)(end - text));
        if ((text + own == end) != (part == STEP))
            return EPCA_REFUSE_AT(self->error, &along->place,
                                  "write a range as FROM:TO:STEP, or as FROM:TO:*FACTOR");
        *multiplies = part == STEP && *text == '*';
        EPCA_TRY(evaluate(self, text + *multiplies, own - *multiplies, along->place, &parts[part]));
        if (!epca_number_is_exact(&parts[part]))
            return EPCA_REFUSE_AT(self->error, &along->place,
                                  "the ends and the step of a range must be rational");
        text += own + 1;
    }
    return EPCA_OK;
}

static int sign_of(int comparison) {
    return (comparison > 0) - (comparison < 0);
}

static epca_status walk_range(epca_sweep *self, size_t level, epca_number *parts, bool multiplies) {
    mpq_ptr value = parts[FROM].low, last = parts[TO].low, step = parts[STEP].low;
    int direction = multiplies ? sign_of(mpq_cmp_ui(step, 1, 1)) : mpq_sgn(step);
    if (direction == 0 || sign_of(mpq_cmp(value, last)) == direction ||
        (multiplies && (mpq_sgn(value) <= 0 || mpq_sgn(last) <= 0 || mpq_sgn(step) <= 0)))
        return EPCA_REFUSE_AT(self->error, &self->axes.items[level].place,
                              "the step of FROM:TO:STEP does not lead from FROM to TO");
    for (; sign_of(mpq_cmp(value, last)) != direction;
         (multiplies ? mpq_mul : mpq_add)(value, value, step)) {
        if (mpz_sizeinbase(mpq_denref(value), 2) > 1000)
            return EPCA_REFUSE_AT(
                self->error, &self->axes.items[level].place,
                "the values of this range pass the limit of 300 digits; sweep an exponent instead");
        char *text = spell(value);
        epca_status status =
            text ? visit(self, level, text, strlen(text)) : EPCA_NO_MEMORY(self->error);
        free(text);
        EPCA_TRY(status);
    }
    return EPCA_OK;
}

static epca_status walk_item(epca_sweep *self, size_t level, const char *text, size_t length) {
    if (epca_item_length(text, ":") >= length) return visit(self, level, text, length);
    epca_number parts[RANGE_PARTS];
    bool multiplies = false;
    for (int part = 0; part < RANGE_PARTS; part++) epca_number_init(&parts[part]);
    epca_status status =
        read_range(self, &self->axes.items[level], text, length, parts, &multiplies);
    if (status == EPCA_OK) status = walk_range(self, level, parts, multiplies);
    for (int part = 0; part < RANGE_PARTS; part++) epca_number_clear(&parts[part]);
    return status;
}

static epca_status walk(epca_sweep *self, size_t level) {
    if (level == self->axes.count) return add_point(self);
    for (const char *item = self->axes.items[level].values;; item++) {
        /* A range may use the axes before it, but never a stale value of the others. */
        for (const axis *later = self->axes.items + level;
             later < self->axes.items + self->axes.count; later++)
            self->draft.parameters.definitions.items[later->parameter] =
                (epca_definition){.place = later->place};
        size_t length = epca_item_length(item, ",");
        EPCA_TRY(walk_item(self, level, item, length));
        item += length;
        if (!*item) return EPCA_OK;
    }
}

/* ---- The public face ---- */

static epca_status add_setting(epca_sweep *self, const epca_setting *setting) {
    uint32_t parameter = epca_names_find(&self->draft.parameters.names, setting->name);
    if (parameter == EPCA_NONE) {
        epca_names_explain_unknown(&self->draft.parameters.names, "parameter", setting->name, NULL,
                                   self->error);
        return EPCA_BAD_INPUT;
    }
    enum { SUBJECT_SIZE = 128 };
    char *subject = EPCA_ARENA_NEW(&self->arena, char, SUBJECT_SIZE);
    if (!subject) return EPCA_NO_MEMORY(self->error);
    snprintf(subject, SUBJECT_SIZE, "the parameter %.80s", setting->name);
    axis along = {parameter, setting->values, {subject, 0}};
    size_t length = strlen(along.values);
    if (epca_item_length(along.values, ",") == length &&
        epca_item_length(along.values, ":") == length)
        return set(self, &along, along.values, length);
    return EPCA_PUSH(&self->axes, along) ? EPCA_OK : EPCA_NO_MEMORY(self->error);
}

epca_status epca_sweep_new(const epca_model *model, const epca_setting *settings, size_t count,
                           const char *where, epca_sweep **sweep, epca_error *error) {
    epca_sweep *self = EPCA_NEW(epca_sweep, 1);
    *sweep = NULL;
    if (!self) return EPCA_NO_MEMORY(error);
    self->where = where;
    self->error = error;
    epca_status status = copy_model(self, &self->draft, model) ? EPCA_OK : EPCA_NO_MEMORY(error);
    for (size_t i = 0; i < count && status == EPCA_OK; i++)
        status = add_setting(self, &settings[i]);
    if (status == EPCA_OK) status = walk(self, 0);
    if (status == EPCA_OK && self->points.count == 0)
        status = EPCA_REFUSE(error, "no point meets the condition '%.200s'", where);
    if (status == EPCA_OK)
        *sweep = self;
    else
        epca_sweep_free(self);
    return status;
}

void epca_sweep_free(epca_sweep *self) {
    if (!self) return;
    epca_arena_free(&self->arena);
    free(self->axes.items);
    free(self->points.items);
    free(self);
}

size_t epca_sweep_point_count(const epca_sweep *self) {
    return self->points.count;
}

const epca_model *epca_sweep_point(const epca_sweep *self, size_t point) {
    return self->points.items[point];
}

size_t epca_sweep_axis_count(const epca_sweep *self) {
    return self->axes.count;
}

size_t epca_sweep_axis(const epca_sweep *self, size_t index) {
    return self->axes.items[index].parameter;
}
