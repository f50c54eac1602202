#include "formats/diagnosis.h"
#include "formats/facts.h"
#include "formats/table.h"
#include "support/allocate.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 78 };

/* Indents and wraps the text, then frees it. */
static void print_paragraph(char *text) {
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, " ");
        while (line[length] && length + 1 + strcspn(line + length + 1, " ") <= LINE_WIDTH)
            length += 1 + strcspn(line + length + 1, " ");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] == ' ');
    }
    free(text);
}

static void print_heading(const char *subject, const char *finding, json_t *found) {
    const char *basis = result_text(found, "basis");
    printf(*basis ? "%s: %s (%s)\n" : "%s: %s\n", subject, finding, basis);
}

static void print_verdict(const char *subject, json_t *verdict) {
    print_heading(subject, result_text(verdict, "verdict"), verdict);
    print_paragraph(allocate_text("%s", result_text(verdict, "reason")));
}

static void print_decay(json_t *decay) {
    double factor = result_number(decay, "factor"), distance = result_number(decay, "distance");
    char *power =
        distance == 1 ? allocate_text("(D - 1)") : allocate_text("floor((D - 1) / %.0f)", distance);
    print_heading("Correlations", factor > 0 ? "decay exponentially" : "have finite range", decay);
    print_paragraph(
        factor > 0
            ? allocate_text("Events on sets of cells K and L, at distance D in the maximum norm, "
                            "have a covariance of size at most (|K| + |L|) %.15g^%s "
                            "(Proposition 4.11).",
                            factor, power)
            : allocate_text("Sets of cells are independent if their distance, in the maximum norm, "
                            "is more than %.0f.",
                            distance));
    free(power);
}

static void print_measure(json_t *measure) {
    const char *first = result_text(measure, "other_state"),
               *second = result_text(measure, "state");
    double density = result_number(measure, "density");
    json_t *after = json_object_get(measure, "after");
    print_heading("An invariant measure", after ? "Markov" : "product", measure);
    if (!after) {
        print_paragraph(
            allocate_text("The cells are independent, and P(%s) = %.12g.", second, density));
        return;
    }
    char *step = json_plain_text(json_object_get(measure, "step"));
    print_paragraph(allocate_text(
        "The cells k, k + v, k + 2v..., with v = %s, form a Markov chain with P(%s | %s) = %.12g "
        "and P(%s | %s) = %.12g, so that P(%s) = %.12g.",
        step, second, first, json_number_value(json_array_get(after, 0)), second, second,
        json_number_value(json_array_get(after, 1)), second, density));
    free(step);
}

static void print_classes(json_t *classes) {
    double closed = result_number(classes, "closed");
    printf("Closed classes: %.0f\n", closed);
    print_paragraph(
        allocate_text("Recurrent configurations: %.0f of %.0f. %s: %.0f.",
                      result_number(classes, "recurrent"), result_number(classes, "configurations"),
                      closed > 1 ? "Longest period" : "Period", result_number(classes, "period")));
}

static bool is_unknown(json_t *result, const char *subject) {
    return !*result_text(json_object_get(result, subject), "basis");
}

static void print_reasons(json_t *document, json_t *result) {
    json_t *decay = json_object_get(result, "decay"), *classes = json_object_get(result, "classes"),
           *measure = json_object_get(result, "invariant_measure");
    print_verdict("PCA", json_object_get(result, "pca"));
    print_verdict("Envelope", json_object_get(result, "envelope"));
    if (json_is_object(decay)) print_decay(decay);
    if (json_is_object(measure)) print_measure(measure);
    if (json_is_object(classes)) print_classes(classes);
    if (is_unknown(result, "pca") || is_unknown(result, "envelope"))
        puts("'Unknown' is no evidence either way. A larger --effort searches further.");
    if (json_is_true(json_object_get(result, "used_seed")))
        print_fact("Seed: ", document, "seed"), putchar('\n');
}

static char *verdict_cell(json_t *result, const char *subject) {
    json_t *verdict = json_object_get(result, subject);
    return allocate_text(is_unknown(result, subject) ? "%s" : "%s (%s)",
                         result_text(verdict, "verdict"), result_text(verdict, "criterion"));
}

static char *pca_cell(json_t *result) {
    return verdict_cell(result, "pca");
}

static char *envelope_cell(json_t *result) {
    return verdict_cell(result, "envelope");
}

void diagnosis_print_text(json_t *document) {
    static const table_column COLUMNS[] = {{"PCA", pca_cell, false},
                                           {"envelope", envelope_cell, false}};
    if (!json_object_get(document, "sweep")) {
        print_reasons(document, json_array_get(json_object_get(document, "results"), 0));
        return;
    }
    table_print(document, COLUMNS, sizeof COLUMNS / sizeof *COLUMNS);
    putchar('\n');
    print_model_and_domain(document);
    print_fact("\nseed     ", document, "seed");
    puts("\n\nThe reasons are in --json and -o FILE.csv.");
}
