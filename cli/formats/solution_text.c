/* A solution for reading, with only the digits that its error bound supports. */
#include "formats/columns.h"
#include "formats/facts.h"
#include "formats/solution.h"
#include "formats/table.h"
#include "support/allocate.h"
#include "support/number.h"

#include <math.h>

enum { MOST_DECIMALS = 12, MOST_ROWS = 64 };

static numeral spell_within(double value, double error_bound) {
    double decimals = fmin(MOST_DECIMALS, floor(-log10(error_bound)));
    numeral result;
    if (decimals < 1) {
        snprintf(result.text, sizeof result.text, "%.*g",
                 (int)fmax(1, fmin(MOST_DECIMALS, decimals + ceil(log10(fabs(value))))), value);
    } else {
        bool rounds_to_zero = fabs(value) < pow(10, -decimals) / 2;
        snprintf(result.text, sizeof result.text, "%.*f", (int)decimals,
                 rounds_to_zero ? 0 : value);
    }
    return result;
}

/* To two digits, and never downwards. */
static numeral spell_bound(double bound) {
    numeral result;
    snprintf(result.text, sizeof result.text, "%.2g", bound * 1.06);
    return result;
}

static char *mean_cell(json_t *result) {
    double mean = result_number(result, "mean"), bound = result_number(result, "error_bound");
    return allocate_text("%s", isnan(mean) ? "unknown" : spell_within(mean, bound).text);
}

static char *accuracy_cell(json_t *result) {
    const char *fraction = result_text(result, "fraction");
    double bound = result_number(result, "error_bound");
    return allocate_text("%s", *fraction || isnan(bound) ? fraction : spell_bound(bound).text);
}

static void print_means(json_t *document) {
    json_t *results = json_object_get(document, "results");
    bool is_exact = false;
    for (size_t i = 0; i < json_array_size(results); i++)
        is_exact |= *result_text(json_array_get(results, i), "fraction") != 0;
    const table_column columns[] = {{"observable", NULL, false},
                                    {"mean", mean_cell, true},
                                    {is_exact ? "exactly" : "error bound", accuracy_cell, false},
                                    {"period", NULL, true}};
    table_print(document, columns, json_object_get(document, "sweep") ? 4 : 3);
}

void solution_print_sweep(json_t *document) {
    print_means(document);
    putchar('\n');
    print_model_and_domain(document);
    putchar('\n');
}

/* Leaves out the impossible configurations. */
static void print_law(const epca_window_law *law, const epca_model *model, double error_bound) {
    size_t state_count = epca_model_state_count(model);
    int state_width = 0, heading_width = text_width("configuration");
    for (size_t state = 0; state < state_count; state++)
        widen_to_fit(&state_width, epca_model_state_name(model, state));
    int width = (int)law->cell_count * (state_width + 1) - 1;
    int padding = width < heading_width ? heading_width - width : 0;
    printf("\n%-*s  probability\n", width + padding, "configuration");
    uint8_t states[MOST_LAW_CELLS] = {0};
    for (size_t row = 0; row < law->configurations; row++, law_advance(law, state_count, states)) {
        if (law->probabilities[row] == 0) continue;
        for (size_t cell = 0; cell < law->cell_count; cell++) {
            const char *name = epca_model_state_name(model, states[cell]);
            printf("%*s%s ", state_width - text_width(name), "", name);
        }
        printf("%*s %s%s%s\n", padding, "", spell_within(law->probabilities[row], error_bound).text,
               law->fractions ? "  " : "", law->fractions ? law->fractions[row] : "");
    }
}

static void print_chain(const epca_summary *summary) {
    printf("\nchain    %zu configurations, ", summary->configurations);
    if (summary->recurrent == summary->configurations)
        printf("all recurrent");
    else
        printf("of which %zu recurrent", summary->recurrent);
    if (summary->period == 1)
        printf("; ergodic");
    else
        printf("; period %zu, so not ergodic", summary->period);
}

void solution_print_text(const epca_solution *self, const epca_model *model, json_t *document) {
    epca_summary summary = epca_solution_summary(self);
    epca_window_law law = epca_solution_law(self);
    size_t possible = 0;
    for (size_t row = 0; row < law.configurations; row++) possible += law.probabilities[row] > 0;
    print_means(document);
    if (possible <= MOST_ROWS) print_law(&law, model, summary.error_bound);
    putchar('\n');
    print_model_and_domain(document);
    print_chain(&summary);
    print_fact("\nsolver   ", document, "solver");
    if (!law.fractions)
        printf("; residual %.2g, error of the whole law at most %s", summary.residual,
               spell_bound(summary.error_bound).text);
    if (possible > MOST_ROWS)
        printf("\nlaw      %zu possible configurations; -o law.csv writes them all", possible);
    putchar('\n');
}
