#include "estimate/observable.h"

#include <math.h>
#include <stdio.h>

/* Of a sample's value, from the rounding of its parts. No estimate could show this little. */
#define MOST_DOUBT 1e-6

enum { MOST_TABULATED_CASES = 4096, MOST_REMEMBERED = 1 << 16 };

/* ---- Finding the parts ---- */

/* Whether some path from the root ends in a fault. Children come before their parents. */
static bool has_fault(epca_diagrams *diagrams, epca_node root) {
    bool *is_faulty = EPCA_NEW(bool, (size_t)root + 1);
    if (!is_faulty) return EPCA_DIAGRAMS_FAIL(diagrams, EPCA_NO_MEMORY(diagrams->error));
    for (epca_node node = 0; node <= root; node++) {
        is_faulty[node] = epca_node_variable(diagrams, node) == EPCA_FAULT_LEAF;
        for (size_t i = 0;
             !epca_node_is_leaf(diagrams, node) && i < epca_node_arity(diagrams, node); i++)
            is_faulty[node] |= is_faulty[epca_node_children(diagrams, node)[i]];
    }
    bool found = is_faulty[root];
    free(is_faulty);
    return found;
}

static bool is_quantifier(const epca_formula *formula) {
    return formula->kind == EPCA_ANY || formula->kind == EPCA_ALL;
}

static epca_node evaluate_part(epca_pattern *pattern, const epca_formula *formula) {
    if (!epca_formula_is_aggregate(formula)) return epca_scope_evaluate(&pattern->scope, formula);
    epca_node root = epca_scope_evaluate(&pattern->scope, formula->operands[0]);
    if (!is_quantifier(formula)) return root;
    /* Counts the translates where it holds, for any, or where it fails, for all. */
    return epca_diagrams_binary(&pattern->scope.diagrams,
                                formula->kind == EPCA_ANY ? EPCA_UNEQUAL : EPCA_EQUAL, root,
                                EPCA_ZERO);
}

/* A formula with many cases is not tabulated, nor is one with a fault that an outer `if` may guard.
 */
static epca_status try_part(epca_observable *self, const epca_formula *formula, bool *is_taken,
                            epca_error *error) {
    if (!EPCA_RESERVE(&self->parts, self->parts.count + 1)) return EPCA_NO_MEMORY(error);
    bool is_aggregate = epca_formula_is_aggregate(formula),
         is_needed = formula->kind != EPCA_OPERATION;
    epca_pattern pattern;
    epca_pattern_init(&pattern, self->model, self->problem,
                      is_aggregate ? formula->operands[0] : formula, is_aggregate, error);
    double cases = pow((double)self->problem->system.state_count, (double)pattern.cells.count);
    if (is_needed || cases <= MOST_TABULATED_CASES) {
        epca_node root = evaluate_part(&pattern, formula);
        *is_taken = is_needed || !has_fault(&pattern.scope.diagrams, root);
        if (*is_taken) {
            epca_part *part = &self->parts.items[self->parts.count++];
            part->formula = formula;
            epca_total_init(&part->total, &pattern, root);
        }
    }
    return epca_pattern_free(&pattern);
}

static bool reads_a_cell(const epca_formula *term) {
    return epca_is_cell(term) || term->kind == EPCA_IS_UNKNOWN;
}

static epca_status find_parts(epca_observable *self, const epca_formula *formula,
                              epca_error *error) {
    bool has_aggregate = epca_formula_contains(formula, epca_formula_is_aggregate),
         is_taken = false;
    if (!has_aggregate && !epca_formula_contains(formula, reads_a_cell)) return EPCA_OK;
    if (formula->kind != EPCA_OPERATION || !has_aggregate)
        EPCA_TRY(try_part(self, formula, &is_taken, error));
    for (unsigned i = 0; !is_taken && i < formula->operand_count; i++)
        EPCA_TRY(find_parts(self, formula->operands[i], error));
    return EPCA_OK;
}

/* ---- Joining the parts ---- */

static void part_value(const epca_part *part, int64_t total, mpq_ptr value) {
    epca_formula_kind kind = part->formula->kind;
    if (is_quantifier(part->formula)) total = (total > 0) == (kind == EPCA_ANY);
    epca_rational_set_int128(value, total);
    if (kind == EPCA_MEAN)
        mpz_set_d(mpq_denref(value), epca_bounds_volume(&part->total.translates));
    mpq_canonicalize(value);
    mpq_div(value, value, part->total.scale);
}

typedef struct {
    const epca_observable *observable;
    const int64_t *totals; /* by part; NULL for all that they could be */
    int from, to; /* each total stands for those between these multiples of its slack away */
} joint;

static epca_node joint_vocabulary(epca_scope *scope, const epca_formula *term,
                                  epca_suggestion *suggestion) {
    const joint *self = scope->context;
    for (size_t i = 0; !suggestion && i < self->observable->parts.count; i++) {
        const epca_part *part = &self->observable->parts.items[i];
        if (part->formula != term) continue;
        epca_number *value = &scope->diagrams.result;
        int64_t slack = self->totals ? epca_total_slack(&part->total, self->totals[i]) : 0;
        part_value(part, self->totals ? self->totals[i] + self->from * slack : part->total.least,
                   value->low);
        part_value(part, self->totals ? self->totals[i] + self->to * slack : part->total.greatest,
                   value->high);
        if (mpq_cmp(value->low, value->high) > 0) mpq_swap(value->low, value->high);
        return epca_diagrams_number(&scope->diagrams, value);
    }
    return EPCA_NONE;
}

static epca_node evaluate_joint(epca_scope *scope, joint *context, epca_error *error) {
    const epca_observable *self = context->observable;
    epca_scope_init(scope, self->model, self->formula->place, error);
    scope->vocabulary = joint_vocabulary;
    scope->context = context;
    return epca_scope_evaluate(scope, self->formula);
}

/* The ends are infinite if an operation may have no value. */
static epca_status enclose(joint context, double *least, double *greatest, epca_error *error) {
    epca_scope scope;
    epca_node leaf = evaluate_joint(&scope, &context, error);
    const epca_number *range =
        scope.diagrams.status ? NULL : epca_node_number(&scope.diagrams, leaf);
    *least = range ? epca_rational_to_double(range->low) : -INFINITY;
    *greatest = range ? epca_rational_to_double(range->high) : INFINITY;
    return epca_scope_free(&scope);
}

static epca_status refuse_inexact(const epca_observable *self, epca_error *error) {
    return EPCA_REFUSE_AT(error, &self->formula->place,
                          "its mean has no exact fraction, because its values are irrational or "
                          "their common denominator passes 2^62");
}

/* `exact` may be NULL. */
static epca_status join(const epca_observable *self, const int64_t *totals, double *value,
                        mpq_ptr exact, epca_error *error) {
    epca_scope scope;
    joint context = {.observable = self, .totals = totals};
    epca_node leaf = evaluate_joint(&scope, &context, error);
    epca_diagrams *diagrams = &scope.diagrams;
    if (!diagrams->status && epca_diagrams_report_fault(diagrams, leaf))
        epca_error_append(error, " in a sample; guard against that with if(condition, a, b)");
    if (!diagrams->status)
        diagrams->status =
            epca_check_observed(epca_node_number(diagrams, leaf), &diagrams->subject, error);
    const epca_number *number = diagrams->status ? NULL : epca_node_number(diagrams, leaf);
    if (number) *value = epca_rational_to_double(number->low);
    if (number && exact) mpq_set(exact, number->low);
    if (number && exact && !epca_number_is_exact(number))
        diagrams->status = refuse_inexact(self, error);
    return epca_scope_free(&scope);
}

/* Other than as the name of a cell. */
static bool reads_name(const epca_formula *formula, const char *name) {
    for (unsigned i = 0; formula->kind != EPCA_CELL && i < formula->operand_count; i++)
        if (reads_name(formula->operands[i], name)) return true;
    return formula->kind == EPCA_NAME && strcmp(formula->text, name) == 0;
}

epca_status epca_observable_init(epca_observable *self, const epca_model *model,
                                 const epca_problem *problem, const char *text, epca_error *error) {
    *self = (epca_observable){.model = model, .problem = problem};
    enum { SUBJECT_SIZE = 128 };
    char *subject = EPCA_ARENA_NEW(&self->arena, char, SUBJECT_SIZE);
    if (!subject) return EPCA_NO_MEMORY(error);
    snprintf(subject, SUBJECT_SIZE, "the observable '%.100s'", text);
    EPCA_TRY(
        epca_formula_parse(text, (epca_place){subject, 0}, &self->arena, &self->formula, error));
    const epca_graph *graph = problem->system.graph;
    for (size_t i = 0; graph && i < epca_names_count(&graph->value_names); i++)
        if (reads_name(self->formula, epca_names_at(&graph->value_names, i)))
            return EPCA_REFUSE_AT(error, &self->formula->place,
                                  "each node has its own '%.80s', which only the rule can read",
                                  epca_names_at(&graph->value_names, i));
    EPCA_TRY(find_parts(self, self->formula, error));
    return enclose((joint){.observable = self}, &self->least, &self->greatest, error);
}

void epca_observable_free(epca_observable *self) {
    for (size_t i = 0; i < self->parts.count; i++) epca_total_free(&self->parts.items[i].total);
    free(self->parts.items);
    epca_arena_free(&self->arena);
}

/* ---- Measuring ---- */

static bool is_rounded(const epca_observable *self) {
    for (size_t part = 0; part < self->parts.count; part++)
        if (self->parts.items[part].total.is_rounded) return true;
    return false;
}

/* How far from its value the formula can be; infinite if it may have none. */
static epca_status find_doubt(joint context, double value, double *doubt, epca_error *error) {
    double least, greatest;
    EPCA_TRY(enclose(context, &least, &greatest, error));
    *doubt = fmax(greatest - value, value - least);
    return EPCA_OK;
}

static epca_status add_doubt(joint context, double value, epca_observer *observer,
                             epca_error *error) {
    double doubt;
    EPCA_TRY(find_doubt(context, value, &doubt, error));
    observer->doubt = fmax(observer->doubt, doubt);
    if (isfinite(doubt)) return EPCA_OK;
    return EPCA_REFUSE_AT(error, &context.observable->formula->place,
                          "its error has no bound, because a part that is rounded to 62 binary "
                          "digits comes too near a point where the formula has no value");
}

/* Beside a point without a value, as for a root of zero, an end that has one stands in. */
static epca_status check_doubt(joint context, double value, epca_error *error) {
    double doubt, most = MOST_DOUBT * fmax(fabs(value), 1);
    EPCA_TRY(find_doubt(context, value, &doubt, error));
    for (int end = -1; isinf(doubt) && end <= 1; end += 2) {
        context.from = context.to = end;
        EPCA_TRY(find_doubt(context, value, &doubt, error));
    }
    if (doubt <= most || isinf(doubt)) return EPCA_OK;
    return EPCA_REFUSE_AT(error, &context.observable->formula->place,
                          "in a sample, its value hangs on the rounding of a sum to 62 binary "
                          "digits. Take irrational or tiny factors out of the sum, as in "
                          "log(3) * mean(self)");
}

static epca_status recall(const epca_observable *self, epca_observer *observer,
                          const int64_t *totals, double *value, epca_error *error) {
    if (observer->values.count == MOST_REMEMBERED) {
        epca_interner_free(&observer->combinations);
        observer->values.count = 0;
    }
    size_t size = self->parts.count * sizeof *totals;
    uint32_t known = epca_interner_find(&observer->combinations, totals, size);
    if (known != EPCA_NONE) {
        *value = observer->values.items[known];
        return EPCA_OK;
    }
    EPCA_TRY(join(self, totals, value, NULL, error));
    joint widened = {self, totals, -1, 1};
    if (is_rounded(self))
        EPCA_TRY(observer->tracks_doubt ? add_doubt(widened, *value, observer, error)
                                        : check_doubt(widened, *value, error));
    bool kept = EPCA_RESERVE(&observer->values, observer->values.count + 1) &&
                epca_interner_add(&observer->combinations, totals, size) != EPCA_NONE;
    if (kept) observer->values.items[observer->values.count++] = *value;
    return kept ? EPCA_OK : EPCA_NO_MEMORY(error);
}

/* An observable that is one table, sum or mean needs only a division. */
static bool measure_directly(const epca_observable *self, const int64_t *totals, size_t count,
                             double *values) {
    epca_formula_kind kind = self->formula->kind;
    if (self->parts.count != 1 || self->parts.items[0].formula != self->formula ||
        is_quantifier(self->formula))
        return false;
    const epca_total *total = &self->parts.items[0].total;
    double divisor =
        mpq_get_d(total->scale) * (kind == EPCA_MEAN ? epca_bounds_volume(&total->translates) : 1);
    for (size_t i = 0; i < count; i++) values[i] = (double)totals[i];
    for (size_t i = 0; divisor != 1 && i < count; i++) values[i] /= divisor;
    return true;
}

epca_status epca_observable_join(const epca_observable *self, epca_observer *observer,
                                 const int64_t *totals, size_t stride, size_t count, double *values,
                                 epca_error *error) {
    if (measure_directly(self, totals, count, values)) return EPCA_OK;
    if (!EPCA_RESERVE(&observer->latest, self->parts.count + 1)) return EPCA_NO_MEMORY(error);
    int64_t *own = observer->latest.items;
    for (size_t i = 0; i < count; i++) {
        bool is_repeated = i > 0;
        for (size_t part = 0; part < self->parts.count; part++) {
            int64_t total = totals[part * stride + i];
            if (is_quantifier(self->parts.items[part].formula)) total = total > 0;
            is_repeated = is_repeated && total == own[part];
            own[part] = total;
        }
        if (is_repeated)
            values[i] = values[i - 1];
        else
            EPCA_TRY(recall(self, observer, own, &values[i], error));
    }
    return EPCA_OK;
}

epca_status epca_observable_measure(const epca_observable *self, epca_observer *observer,
                                    const uint8_t *samples, size_t count, double *values,
                                    epca_error *error) {
    if (!EPCA_RESERVE(&observer->totals, self->parts.count * EPCA_TOTAL_BLOCK + 1))
        return EPCA_NO_MEMORY(error);
    for (size_t part = 0; part < self->parts.count; part++)
        epca_total_measure(&self->parts.items[part].total, samples, count,
                           observer->totals.items + part * EPCA_TOTAL_BLOCK);
    return epca_observable_join(self, observer, observer->totals.items, EPCA_TOTAL_BLOCK, count,
                                values, error);
}

epca_status epca_observable_check_exact(const epca_observable *self, epca_error *error) {
    return is_rounded(self) ? refuse_inexact(self, error) : EPCA_OK;
}

epca_status epca_observable_measure_exactly(const epca_observable *self, const uint8_t *sample,
                                            mpq_t value, epca_error *error) {
    int64_t *totals = EPCA_NEW(int64_t, self->parts.count);
    if (!totals) return EPCA_NO_MEMORY(error);
    for (size_t part = 0; part < self->parts.count; part++)
        epca_total_measure(&self->parts.items[part].total, sample, 1, &totals[part]);
    double rounded;
    epca_status status = join(self, totals, &rounded, value, error);
    free(totals);
    return status;
}

void epca_observer_free(epca_observer *self) {
    epca_interner_free(&self->combinations);
    free(self->values.items);
    free(self->totals.items);
    free(self->latest.items);
}
