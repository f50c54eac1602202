/* The formula language: precedence, exactness and faults. */
#include "support.h"

static epca_status evaluate(const char *formula, double *value, epca_error *error) {
    epca_model *model = parse_model(
        "{states: [a, b], parameters: {p: 0, third: 1/3}, neighbors: [], rule: [next: a]}");
    epca_status status = epca_model_set_parameter(model, "p", formula, error);
    if (status == EPCA_OK) status = epca_model_parameter_value(model, 0, value, error);
    epca_model_free(model);
    return status;
}

TEST(formulas_have_their_values) {
    static const struct {
        const char *formula;
        double value;
    } CASES[] = {
        {"1 + 2 * 3 - 4 / 8", 6.5},
        {"8 - 2 - 1", 5},
        {"8 / 2 / 2", 2},
        {"-2^2", -4},
        {"2^3^2", 512},
        {"2^-1 * 4", 2},
        {"2 ** 3", 8},
        {"0^0", 1},
        {"(-2)^3", -8},
        {"-7 % 3", 2},
        {"7 % -3", -2},
        {"7.5 % 2", 1.5},
        {"floor(-0.5)", -1},
        {".5 + 5. + 1e-3 + 2E+1", 25.501},
        {"not 1 == 2", 1},
        {"not 0 and 0", 0},
        {"1 or 1 and 0", 1},
        {"1 < 2 < 2", 0},
        {"3 > 2 > 1", 1},
        {"1 != 2", 1},
        {"min(3, 1, 2) + max(3, 4, 5) + abs(-1)", 7},
        {"b + 'b' - a", 2},
        {"if(0, 1/0, 2)", 2},
        {"0 and 1/0", 0},
        {"1 or log(0)", 1},
        /* None of these holds in doubles. */
        {"0.1 + 0.2 == 0.3", 1},
        {"1 + 1e-40 > 1", 1},
        {"(1 + tanh(20)) / 2 < 1", 1},
        {"sqrt(0.01) == 0.1", 1},
        {"0.001^(2/3) == 0.01", 1},
        {"exp(-800) > 0", 1},
        {"3 * third == 1", 1},
        {"exp(0) + log(1) + tanh(0) == 1", 1},
        {"exp(1)", 2.718281828459045},
        {"2^0.5", 1.4142135623730951},
        {"abs(0.999999^1000000 - 0.3678792572) < 1e-10", 1},
    };
    for (size_t i = 0; i < EPCA_LENGTH(CASES); i++) {
        double value = 0;
        epca_error error;
        if (evaluate(CASES[i].formula, &value, &error)) fail_msg("%s", error.message);
        if (value != CASES[i].value) fail_msg("%s is %.17g", CASES[i].formula, value);
    }
}

TEST(faults_are_named) {
    static const char *const CASES[][2] = {
        {"1/0", "division by zero"},
        {"1 % 0", "division by zero"},
        {"0^-1", "division by zero"},
        {"log(0)", "logarithm"},
        {"sqrt(-1)", "negative"},
        {"(-8)^(1/3)", "negative"},
        {"9^9^9", "limit"},
        {"1e99999", "limit"},
        {"exp(1e9)", "limit"},
        {"p + 1", "itself"},
        {"thrid", "did you mean 'third'"},
        {"sqr(2)", "did you mean 'sqrt'"},
        {"1 +", "at the end"},
        {"(1", "expected ')'"},
        {"0,5", "not a comma"},
        {"1 = 1", "'=='"},
        {"2 third", "an operator"},
        {"if(1, 2)", "another argument"},
        {"count(a)", "only a rule"},
        {"exp(1) == exp(1)", "too close to tell"},
    };
    for (size_t i = 0; i < EPCA_LENGTH(CASES); i++) {
        double value;
        epca_error error = {""};
        if (evaluate(CASES[i][0], &value, &error) != EPCA_BAD_INPUT ||
            !strstr(error.message, CASES[i][1]))
            fail_msg("%s gave '%s'", CASES[i][0], error.message);
    }
}

TEST(deep_formulas_are_refused) {
    static char text[100000];
    double value;
    memset(text, '(', sizeof text - 1);
    assert_int_equal(evaluate(text, &value, NULL), EPCA_BAD_INPUT);
    for (size_t i = 0; i < sizeof text - 1; i++) text[i] = i % 2 ? '+' : '1';
    assert_int_equal(evaluate(text, &value, NULL), EPCA_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formulas_have_their_values),
                                       cmocka_unit_test(faults_are_named),
                                       cmocka_unit_test(deep_formulas_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
