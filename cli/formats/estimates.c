#include "formats/estimates.h"
#include "formats/facts.h"
#include "formats/table.h"
#include "support/allocate.h"
#include "support/number.h"

#include <math.h>

void estimates_put_interval(json_t *result, const epca_interval *interval, uint64_t samples) {
    json_put(result, "mean", json_finite(interval->mean));
    json_put(result, "low", json_finite(interval->low));
    json_put(result, "high", json_finite(interval->high));
    json_put(result, "standard_error", json_finite(interval->standard_error));
    json_put(result, "samples", json_unsigned(samples));
}

/* The power of ten of the uncertainty's second digit; not finite if that is zero or unknown. */
static double last_useful_place(json_t *result) {
    double uncertainty = (result_number(result, "high") - result_number(result, "low")) / 2;
    double standard_error = result_number(result, "standard_error");
    if (standard_error > 0) uncertainty = fmin(uncertainty, 2 * standard_error);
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

static numeral spell_member(json_t *result, const char *key) {
    return spell_to_place(result_number(result, key), last_useful_place(result));
}

char *mean_cell(json_t *result) {
    return allocate_text("%s", spell_member(result, "mean").text);
}

char *interval_cell(json_t *result) {
    return allocate_text("%s to %s", spell_member(result, "low").text,
                         spell_member(result, "high").text);
}

static char *depth_cell(json_t *result) {
    double depth = result_number(json_object_get(result, "depth"), "mean");
    return isnan(depth) ? allocate_text("%s", "") : allocate_text("%.1f", depth);
}

static void print_sampling(json_t *result) {
    json_t *depth = json_object_get(result, "depth");
    if (result_number(result, "unresolved") > 0)
        printf(", of which %.0f unresolved", result_number(result, "unresolved"));
    if (!isnan(result_number(depth, "mean")))
        printf("\ndepth    %.1f steps to coalescence on average, %.0f at most",
               result_number(depth, "mean"), result_number(depth, "max"));
    print_fact("\nmethod   ", result, "method");
    const char *scheme = json_string_value(json_object_get(result, "scheme"));
    if (scheme) printf(" (%s)", scheme);
}

void estimates_print_text(json_t *document) {
    char heading[48];
    snprintf(heading, sizeof heading, "%.12g%% interval", 100 * result_number(document, "level"));
    bool is_sweep = json_object_get(document, "sweep");
    json_t *first = json_array_get(json_object_get(document, "results"), 0);
    table_column columns[6] = {{"observable", NULL, false}}, *end = columns + 1;
    bool has_distance = json_object_get(first, "distance");
    if (has_distance) *end++ = (table_column){"distance", NULL, true};
    *end++ = (table_column){has_distance ? "covariance" : "mean", mean_cell, true};
    *end++ = (table_column){heading, interval_cell, false};
    if (is_sweep) *end++ = (table_column){"method", NULL, false};
    if (is_sweep) *end++ = (table_column){"depth", depth_cell, true};
    table_print(document, columns, (size_t)(end - columns));
    putchar('\n');
    print_model_and_domain(document);
    print_fact("\nalong    ", document, "along");
    print_fact("\nsamples  ", first, "samples");
    if (!is_sweep) print_sampling(first);
    print_fact("\nfollow   each sample averaged over the times from 0 to ", document, "follow");
    print_fact("\nseed     ", document, "seed");
    putchar('\n');
}
