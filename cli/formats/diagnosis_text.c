#include "formats/diagnosis.h"
#include "support/allocate.h"

#include <inttypes.h>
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

static void print_heading(const char *subject, const char *finding, epca_basis basis) {
    printf(basis == EPCA_NO_BASIS ? "%s: %s\n" : "%s: %s (%s)\n", subject, finding,
           epca_basis_name(basis));
}

static void print_verdict(const char *subject, const epca_verdict *verdict) {
    print_heading(subject, epca_ergodicity_name(verdict->answer), verdict->basis);
    print_paragraph(allocate_text("%s", verdict->reason));
}

static void print_decay(const epca_decay *decay) {
    char *power = decay->distance == 1
                      ? allocate_text("(D - 1)")
                      : allocate_text("floor((D - 1) / %" PRIu64 ")", decay->distance);
    print_heading("Correlations", decay->factor > 0 ? "decay exponentially" : "have finite range",
                  decay->basis);
    print_paragraph(
        decay->factor > 0
            ? allocate_text("Events on sets of cells K and L, at distance D in the maximum norm, "
                            "have a covariance of size at most (|K| + |L|) %.15g^%s "
                            "(Proposition 4.11).",
                            decay->factor, power)
            : allocate_text("Sets of cells are independent if their distance, in the maximum norm, "
                            "is more than %" PRIu64 ".",
                            decay->distance));
    free(power);
}

static void print_measure(const epca_invariant_measure *measure, const epca_model *model) {
    const char *first = epca_model_state_name(model, 0), *second = epca_model_state_name(model, 1);
    bool is_product = measure->kind == EPCA_PRODUCT_MEASURE;
    print_heading("An invariant measure", is_product ? "product" : "Markov", EPCA_NO_BASIS);
    if (is_product) {
        print_paragraph(allocate_text("The cells are independent, and P(%s) = %.12g.", second,
                                      measure->density));
        return;
    }
    char step[EPCA_MAX_DIMENSION * 24];
    for (int axis = 0, length = 0; axis < epca_model_dimension(model); axis++)
        length += snprintf(step + length, sizeof step - length, "%s%" PRId64, axis ? "," : "",
                           measure->step[axis]);
    print_paragraph(allocate_text(
        "The cells k, k + v, k + 2v..., with v = (%s), form a Markov chain with P(%s | %s) = %.12g "
        "and P(%s | %s) = %.12g, so that P(%s) = %.12g.",
        step, second, first, measure->after[0], second, second, measure->after[1], second,
        measure->density));
}

static void print_classes(const epca_class_structure *classes) {
    printf("Closed classes: %" PRIu64 "\n", classes->closed);
    print_paragraph(
        allocate_text("Recurrent configurations: %" PRIu64 " of %" PRIu64 ". %s: %" PRIu64 ".",
                      classes->recurrent, classes->configurations,
                      classes->closed > 1 ? "Longest period" : "Period", classes->period));
}

void diagnosis_print_text(const epca_diagnosis *found, const epca_model *model, uint64_t seed) {
    print_verdict("PCA", &found->pca);
    print_verdict("Envelope", &found->envelope);
    if (found->decay.basis != EPCA_NO_BASIS) print_decay(&found->decay);
    if (found->measure.kind != EPCA_NO_MEASURE) print_measure(&found->measure, model);
    if (found->classes.closed > 0) print_classes(&found->classes);
    if (found->pca.answer == EPCA_UNKNOWN || found->envelope.answer == EPCA_UNKNOWN)
        puts("'Unknown' is no evidence either way. A larger --effort searches further.");
    if (found->used_seed) printf("Seed: %" PRIu64 "\n", seed);
}
