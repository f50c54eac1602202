#include "rule/law.h"

static bool refuse_number(epca_scope *scope, const epca_place *place, const char *before,
                          epca_node leaf, const char *after) {
    (void)EPCA_DIAGRAMS_REFUSE(&scope->diagrams, place, "%s ", before);
    epca_scope_append_number(scope, leaf);
    epca_error_append(scope->diagrams.error, "%s", after);
    return false;
}

bool epca_check_probability(epca_scope *scope, epca_node leaf, const epca_place *place) {
    if (scope->diagrams.status || epca_diagrams_report_fault(&scope->diagrams, leaf)) return false;
    const epca_number *number = epca_node_number(&scope->diagrams, leaf);
    if (epca_number_is_sharp(number) && mpq_sgn(number->high) >= 0 &&
        mpq_cmp_ui(number->low, 1, 1) <= 0)
        return true;
    return refuse_number(scope, place, "a probability is", leaf, ", out of the range 0 to 1");
}

bool epca_check_total(epca_scope *scope, epca_node total, bool has_rest, const epca_place *place) {
    if (scope->diagrams.status || epca_diagrams_report_fault(&scope->diagrams, total)) return false;
    const epca_number *number = epca_node_number(&scope->diagrams, total);
    bool too_large = mpq_cmp_ui(number->low, 1, 1) > 0;
    if (!too_large && (has_rest || mpq_cmp_ui(number->high, 1, 1) >= 0)) return true;
    double miss = epca_rational_to_double(number->low) - 1;
    if (miss * miss < 1e-3)
        return refuse_number(scope, place, "the probabilities sum to", total,
                             ", not exactly 1 (fractions such as 1/3 avoid rounding)");
    return refuse_number(scope, place, "the probabilities sum to", total,
                         has_rest ? ", which is more than 1" : ", not 1");
}

epca_node epca_law_from(epca_scope *scope, const epca_node *probabilities,
                        const epca_place *place) {
    size_t state_count = epca_model_state_count(scope->model);
    epca_node total = EPCA_ZERO;
    for (size_t state = 0; state < state_count; state++) {
        if (probabilities[state] == EPCA_ZERO) continue;
        if (!epca_check_probability(scope, probabilities[state], place)) return EPCA_ZERO;
        total = epca_diagrams_binary(&scope->diagrams, EPCA_ADD, total, probabilities[state]);
    }
    if (!epca_check_total(scope, total, false, place)) return EPCA_ZERO;
    return epca_diagrams_branch(&scope->diagrams, EPCA_TUPLE_LEAF, probabilities, state_count);
}

epca_status epca_check_leading_digits(const epca_number *chance, epca_error *error) {
    enum { DIGITS = 64 };
    mpq_t width;
    mpq_init(width);
    mpq_sub(width, chance->high, chance->low);
    mpq_mul_2exp(width, width, DIGITS);
    bool has_them = mpq_cmp(width, chance->low) <= 0;
    mpq_clear(width);
    if (has_them) return EPCA_OK;
    return EPCA_FAIL(error, EPCA_NO_ANSWER,
                     "no exact answer: an irrational probability is too close to zero to be told "
                     "from it. Write it without a subtraction or 'rest'.");
}
