#include "record.h"

#include "support/allocate.h"
#include "support/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[EPCA_MAX_DIMENSION * 48];
} region_text;

/* As --box takes it, or as --torus does if only the sides matter. */
static region_text spell_region(const epca_region *region, bool as_sides) {
    region_text result = {""};
    int length = 0;
    for (int axis = 0; axis < region->dimension; axis++) {
        char *end = result.text + length;
        size_t room = sizeof result.text - length;
        int64_t low = region->low[axis], high = region->high[axis];
        length += as_sides
                      ? snprintf(end, room, "%s%" PRId64, axis ? "x" : "", high - low + 1)
                      : snprintf(end, room, "%s%" PRId64 "..%" PRId64, axis ? "," : "", low, high);
    }
    return result;
}

static json_t *describe_domain(const epca_domain *domain, int dimension) {
    if (domain->kind == EPCA_GRAPH) return json_text("graph");
    if (domain->kind == EPCA_BOX)
        return json_sprintf("box %s", spell_region(&domain->region, false).text);
    if (domain->kind == EPCA_TORUS)
        return json_sprintf("%s %s", dimension == 1 ? "ring" : "torus",
                            spell_region(&domain->region, true).text);
    if (dimension == 0) return json_text("listed cells");
    return dimension == 1 ? json_text("Z") : json_sprintf("Z^%d", dimension);
}

static void record_graph(json_t *record, const arguments *args) {
    const char *nodes = arguments_text(args, OPTION_NODES);
    json_put(record, "graph", json_text(arguments_text(args, OPTION_GRAPH)));
    json_put(record, "directed", json_boolean(arguments_text(args, OPTION_DIRECTED)));
    if (nodes) json_put(record, "nodes", json_text(nodes));
}

void record_each(json_t *record, const char *member, const text_list *given) {
    if (given->count == 0) return;
    char *all = allocate_text("%s", given->items[0]);
    for (size_t i = 1; i < given->count; i++) extend_list(&all, "; ", "", given->items[i]);
    json_put(record, member, json_text(all));
    free(all);
}

void record_system(json_t *record, const request *asked) {
    const epca_job *job = &asked->job;
    const char *probability = arguments_text(asked->args, OPTION_UPDATE_PROBABILITY);
    const char *boundary = job->domain.boundary ? job->domain.boundary : "uniform";
    json_put(record, "version", json_text(epca_version()));
    json_put(record, "model", json_text(asked->args->operand));
    if (probability) json_put(record, "update_probability", json_text(probability));
    json_put(record, "domain", describe_domain(&job->domain, epca_model_dimension(asked->model)));
    if (job->domain.kind == EPCA_BOX) json_put(record, "boundary", json_text(boundary));
    if (job->domain.kind == EPCA_GRAPH) record_graph(record, asked->args);
    record_each(record, "pins", &asked->args->given[OPTION_PIN]);
    if (job->window.dimension > 0)
        json_put(record, "window", json_text(spell_region(&job->window, false).text));
}

void record_request(json_t *record, const request *asked) {
    const epca_job *job = &asked->job;
    record_system(record, asked);
    if (job->max_depth > 0) json_put(record, "max_depth", json_unsigned(job->max_depth));
    json_put(record, "seed", json_unsigned(job->seed));
}

void record_as_typed(json_t *record, const char *member, const arguments *args) {
    const char *window = arguments_text(args, OPTION_WINDOW);
    if (strcmp(member, "window") == 0) {
        if (window) json_put(record, member, json_text(window));
        return;
    }
    for (option_id id = OPTION_RING; id <= OPTION_BOX; id++)
        if (arguments_text(args, id))
            json_put(record, member,
                     json_sprintf("%s %s", option_table[id].name, arguments_text(args, id)));
}

void record_parameters(json_t *record, const request *asked) {
    const epca_model *model = asked->model;
    const epca_graph *graph = asked->job.domain.graph;
    json_t *values = json_object(), *formulas = json_object();
    for (size_t i = 0; i < epca_model_parameter_count(model); i++) {
        const char *name = epca_model_parameter_name(model, i);
        if (graph && epca_graph_has_values(graph, name)) continue;
        double value;
        if (epca_model_parameter_value(model, i, &value, NULL) != EPCA_OK) value = NAN;
        json_put(values, name, json_finite(value));
        json_put(formulas, name, json_text(epca_model_parameter_formula(model, i)));
    }
    json_put(record, "parameters", values);
    json_put(record, "exact_parameters", formulas);
}

void record_report(json_t *record, const epca_job *job, const epca_report *report) {
    bool delivered = report->unresolved < job->samples;
    json_t *depth = json_object();
    json_put(depth, "mean", delivered ? json_finite(report->mean_depth) : json_null());
    json_put(depth, "max", delivered ? json_unsigned(report->greatest_depth) : json_null());
    json_put(record, "method", json_text(report->method));
    json_put(record, "scheme", json_text(report->scheme));
    json_put(record, "depth", depth);
    json_put(record, "absorbing", json_boolean(report->absorbing));
}

void note_defaults(const request *asked) {
    if (!arguments_text(asked->args, OPTION_SEED))
        note("seed %" PRIu64 " (give it to --seed to repeat this run)", asked->job.seed);
    if (request_sees_only_origin(asked))
        note("sampling only the origin of the infinite lattice; ask for more cells with --window, "
             "or for a finite domain with --ring, --torus or --box");
}

void note_absorbing(bool is_sweep) {
    note("%severy sample is the same absorbing configuration, and that is the true invariant "
         "measure. If you wanted the long-lived active (quasi-stationary) state: it is not an "
         "invariant measure, and has no exact sample here.",
         is_sweep ? "at some points " : "");
}
