#include "model/identity.h"

#include "base/bytes.h"
#include "model/graph.h"
#include "model/model.h"

uint64_t epca_identify_word(uint64_t hash, uint64_t word) {
    return epca_hash(hash, &word, sizeof word);
}

uint64_t epca_identify_text(uint64_t hash, const char *text) {
    return epca_hash(hash, text, text ? strlen(text) : 0);
}

/* 0.3 and 0.30 are one number. */
static uint64_t add_literal(uint64_t hash, const char *text) {
    epca_number value;
    epca_number_init(&value);
    if (epca_number_set_decimal(&value, text) != EPCA_NO_FAULT)
        hash = epca_identify_text(hash, text);
    mpz_srcptr top = mpq_numref(value.low), bottom = mpq_denref(value.low);
    hash = epca_hash(hash, mpz_limbs_read(top), mpz_size(top) * sizeof(mp_limb_t));
    hash = epca_hash(hash, mpz_limbs_read(bottom), mpz_size(bottom) * sizeof(mp_limb_t));
    epca_number_clear(&value);
    return hash;
}

/* Chained comparisons share their operands, but the parser limits the size of the whole tree. */
static uint64_t add_formula(uint64_t hash, const epca_formula *formula) {
    if (!formula) return epca_identify_word(hash, 0);
    hash = epca_identify_word(epca_identify_word(hash, formula->kind), formula->operand_count);
    if (formula->kind == EPCA_LITERAL) return add_literal(hash, formula->text);
    hash = formula->kind == EPCA_OPERATION ? epca_identify_word(hash, formula->operation)
                                           : epca_identify_text(hash, formula->text);
    for (unsigned i = 0; i < formula->operand_count; i++)
        hash = add_formula(hash, formula->operands[i]);
    return hash;
}

static uint64_t add_names(uint64_t hash, const epca_names *names) {
    for (size_t i = 0; i < epca_names_count(names); i++)
        hash = epca_identify_text(hash, epca_names_at(names, i));
    return epca_identify_word(hash, epca_names_count(names));
}

/* In any order. */
static uint64_t add_definitions(uint64_t hash, const epca_definitions *all) {
    uint64_t sum = 0;
    for (size_t i = 0; i < all->definitions.count; i++)
        sum += add_formula(epca_identify_text(0, epca_names_at(&all->names, i)),
                           all->definitions.items[i].formula);
    return epca_identify_word(hash, sum);
}

static uint64_t add_pins(uint64_t hash, const epca_definitions *pins) {
    size_t count = pins->definitions.count;
    for (size_t i = 0; i < count; i++)
        hash = epca_identify_text(hash, pins->definitions.items[i].text);
    return count > 0 ? epca_identify_word(hash, count) : hash;
}

static uint64_t add_transition(uint64_t hash, const epca_transition *self, size_t state_count) {
    for (const epca_mixture_entry *entry = self->entries;
         entry && entry < self->entries + self->entry_count; entry++)
        hash = epca_identify_word(add_formula(add_formula(hash, entry->probability), entry->next),
                                  entry->from);
    size_t row_count = self->rows ? 1 : 0;
    for (size_t i = 0; i < self->table_degree; i++) row_count *= state_count;
    for (size_t i = 0; i < row_count * state_count; i++)
        hash = add_formula(hash, self->rows[i / state_count].probabilities[i % state_count]);
    return hash;
}

static uint64_t add_cell(uint64_t hash, const epca_cell *cell, size_t state_count) {
    for (size_t i = 0; i < cell->degree; i++)
        hash = epca_hash(epca_identify_text(hash, cell->neighbors[i].name),
                         &cell->neighbors[i].site, sizeof(epca_point));
    return add_transition(epca_identify_word(hash, cell->degree), cell->transition, state_count);
}

static uint64_t add_region(uint64_t hash, const epca_region *region) {
    for (int axis = 0; axis < EPCA_MIN(region->dimension, EPCA_MAX_DIMENSION); axis++)
        hash = epca_identify_word(epca_identify_word(hash, region->low[axis]), region->high[axis]);
    return epca_identify_word(hash, region->dimension);
}

uint64_t epca_identify(const epca_model *model, const epca_job *job) {
    uint64_t hash = add_names(add_names(model->dimension, &model->states), &model->cell_names);
    hash = add_definitions(add_definitions(hash, &model->parameters), &model->lets);
    hash = add_formula(hash, model->update_probability);
    for (size_t i = 0; i < EPCA_MAX(epca_model_cell_count(model), 1); i++)
        hash = add_cell(hash, &model->cells[i], epca_model_state_count(model));
    const epca_domain *domain = &job->domain;
    hash = epca_identify_word(hash, domain->kind);
    if (domain->graph)
        hash = epca_identify_word(hash, domain->graph->identity);
    else if (domain->kind != EPCA_NATURAL_DOMAIN)
        hash = add_region(hash, &domain->region);
    if (model->is_swept) hash = epca_identify_text(hash, "sweep");
    hash = add_pins(hash, &model->pins);
    for (size_t i = 0; i < domain->pin_count; i++) hash = epca_identify_text(hash, domain->pins[i]);
    hash = epca_identify_text(hash, domain->boundary ? domain->boundary : "uniform");
    return epca_identify_word(add_region(hash, &job->window), job->method);
}
