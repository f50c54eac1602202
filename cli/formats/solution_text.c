/* A solution for reading, with only the digits that its error bound supports. */
#include "formats/columns.h"
#include "formats/facts.h"
#include "formats/solution.h"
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

static const char *observable_of(json_t *results, size_t index) {
    return json_string_value(json_object_get(json_array_get(results, index), "observable"));
}

static void print_means(const epca_solution *self, json_t *results) {
    int name_width = text_width("observable"), mean_width = text_width("mean");
    for (size_t i = 0; i < json_array_size(results); i++) {
        epca_mean mean = epca_solution_mean(self, i);
        widen_to_fit(&name_width, observable_of(results, i));
        widen_to_fit(&mean_width, spell_within(mean.mean, mean.error_bound).text);
    }
    printf("%-*s  %*s  %s\n", name_width, "observable", mean_width, "mean",
           epca_solution_law(self).fractions ? "exactly" : "error bound");
    for (size_t i = 0; i < json_array_size(results); i++) {
        epca_mean mean = epca_solution_mean(self, i);
        const char *name = observable_of(results, i);
        printf("%s%*s  %*s  %s\n", name, name_width - text_width(name), "", mean_width,
               spell_within(mean.mean, mean.error_bound).text,
               mean.fraction ? mean.fraction : spell_bound(mean.error_bound).text);
    }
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
    print_means(self, json_object_get(document, "results"));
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
