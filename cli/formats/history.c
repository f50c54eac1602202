#include "formats/history.h"

#include "formats/estimates.h"
#include "formats/facts.h"
#include "formats/table.h"
#include "support/allocate.h"

static json_t *make_row(const epca_history_row *from, const epca_scenario *scenario) {
    epca_recording recording = scenario->recording;
    bool is_mean = recording == EPCA_MEAN_SERIES || recording == EPCA_TIME_AVERAGES;
    json_t *row = json_object();
    if (!is_mean) json_put(row, "replica", json_unsigned(from->replica));
    if (recording != EPCA_TIME_AVERAGES) json_put(row, "time", json_unsigned(from->time));
    if (recording == EPCA_STOPPING_TIMES)
        json_put(row, "censored", json_boolean(from->is_censored));
    if (scenario->question.count == 0) return row;
    json_put(row, "observable", json_text(scenario->question.observables[from->observable]));
    if (is_mean)
        estimates_put_interval(row, &from->interval, from->count);
    else
        json_put(row, "value", json_finite(from->interval.mean));
    if (recording == EPCA_TIME_AVERAGES) json_put(row, "exact", json_false());
    return row;
}

void history_add_rows(const epca_history *self, const epca_scenario *scenario, json_t *rows) {
    for (size_t i = 0; i < self->row_count; i++)
        json_array_append_new(rows, make_row(&self->rows[i], scenario));
}

/* ---- Text ---- */

static char *censored_cell(json_t *result) {
    return allocate_text("%s", json_is_true(json_object_get(result, "censored")) ? "censored" : "");
}

static bool any_has(json_t *results, const char *key) {
    for (size_t i = 0; i < json_array_size(results); i++)
        if (json_object_get(json_array_get(results, i), key)) return true;
    return false;
}

static void print_stops(json_t *results) {
    double count = 0, censored = 0, total = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        if (result_number(result, "replica") < count) continue;
        count++;
        censored += json_is_true(json_object_get(result, "censored"));
        total += result_number(result, "time");
    }
    printf("\nstopped  %.0f of %.0f, at a mean time of %s%.6g", count - censored, count,
           censored > 0 ? "more than " : "", total / count);
}

void history_print_facts(json_t *document) {
    print_model_and_domain(document);
    print_fact("\nstart    ", document, "start");
    print_fact(", then ", document, "set");
    print_fact("\nsteps    ", document, "steps");
    print_fact("\nreplicas ", document, "replicas");
    print_fact(", given ", document, "given");
    print_fact(", until ", document, "until");
    if (json_object_get(document, "until") && !json_object_get(document, "sweep"))
        print_stops(json_object_get(document, "results"));
    print_fact("\nseed     ", document, "seed");
    if (json_object_get(document, "burn_in")) {
        print_fact("\n\nNot exact: these are time averages from step ", document, "burn_in");
        fputs(" on, and the start may still bias them.", stdout);
        if (result_number(document, "replicas") == 1)
            fputs("\nFor intervals, run several replicas with -n.", stdout);
    }
    putchar('\n');
}

void history_print_text(json_t *document) {
    char heading[48];
    snprintf(heading, sizeof heading, "%.12g%% interval", 100 * result_number(document, "level"));
    json_t *results = json_object_get(document, "results");
    bool has_means = any_has(results, "mean");
    const struct {
        bool is_shown;
        table_column column;
    } choices[] = {
        {any_has(results, "replica"), {"replica", NULL, true}},
        {any_has(results, "time"), {"time", NULL, true}},
        {any_has(results, "observable"), {"observable", NULL, false}},
        {any_has(results, "value"), {"value", NULL, false}},
        {has_means, {"mean", mean_cell, result_number(document, "replicas") > 1}},
        {has_means && result_number(document, "replicas") > 1, {heading, interval_cell, false}},
        {has_means && json_object_get(document, "given"), {"samples", NULL, true}},
        {any_has(results, "censored"), {"", censored_cell, false}},
    };
    table_column columns[sizeof choices / sizeof *choices];
    size_t count = 0;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i].is_shown) columns[count++] = choices[i].column;
    table_print(document, columns, count);
    putchar('\n');
    history_print_facts(document);
}
