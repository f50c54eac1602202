/* Estimates for reading, with only the digits that the samples support. */
#include "formats/columns.h"
#include "formats/estimates.h"
#include "formats/facts.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    numeral mean, low, high;
} table_row;

/* The power of ten of the uncertainty's second digit; not finite if that is zero or unknown. */
static double last_useful_place(const epca_interval *interval) {
    double uncertainty = (interval->high - interval->low) / 2;
    if (interval->standard_error > 0) uncertainty = fmin(uncertainty, 2 * interval->standard_error);
    return floor(log10(uncertainty)) - 1;
}

static numeral spell_to_place(double value, double place) {
    enum { MOST_DECIMALS = 9, MOST_DIGITS = 16 };
    if (isnan(value)) return (numeral){"unknown"};
    if (!isfinite(value) || !isfinite(place)) return number_spell(value);
    numeral result;
    if (place >= -MOST_DECIMALS && fabs(value) < 1e12) {
        snprintf(result.text, sizeof result.text, "%.*f", (int)fmax(0, -place), value);
    } else {
        double digits = fmin(MOST_DIGITS, fmax(1, floor(log10(fabs(value))) - place));
        snprintf(result.text, sizeof result.text, "%.*e", (int)digits, value);
    }
    return result;
}

static table_row spell_row(const epca_interval *interval) {
    double place = last_useful_place(interval);
    return (table_row){spell_to_place(interval->mean, place), spell_to_place(interval->low, place),
                       spell_to_place(interval->high, place)};
}

static void print_table(const estimates *self) {
    int name_width = text_width("observable"), mean_width = text_width("mean"), low_width = 0;
    for (size_t i = 0; i < self->count; i++) {
        table_row row = spell_row(&self->intervals[i]);
        widen_to_fit(&name_width, self->observables[i]);
        widen_to_fit(&mean_width, row.mean.text);
        widen_to_fit(&low_width, row.low.text);
    }
    printf("%-*s  %*s  %.12g%% interval\n", name_width, "observable", mean_width, "mean",
           100 * self->level);
    for (size_t i = 0; i < self->count; i++) {
        const char *name = self->observables[i];
        table_row row = spell_row(&self->intervals[i]);
        printf("%s%*s  %*s  %*s to %s\n", name, name_width - text_width(name), "", mean_width,
               row.mean.text, low_width, row.low.text, row.high.text);
    }
}

static void print_sampling(const estimates *self) {
    const epca_report *report = &self->report;
    printf("\nsamples  %" PRIu64, self->samples);
    if (report->unresolved > 0) printf(", of which %" PRIu64 " unresolved", report->unresolved);
    if (report->unresolved < self->samples)
        printf("\ndepth    %.1f steps to coalescence on average, %" PRIu64 " at most",
               report->mean_depth, report->greatest_depth);
    if (report->method) printf("\nmethod   %s", report->method);
    if (report->scheme) printf(" (%s)", report->scheme);
}

void estimates_print_text(const estimates *self, json_t *document) {
    print_table(self);
    putchar('\n');
    print_model_and_domain(document);
    print_sampling(self);
    print_fact("\nseed     ", document, "seed");
    putchar('\n');
}
