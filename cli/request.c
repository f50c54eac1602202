#include "request.h"

#include "cluster.h"
#include "parameters.h"
#include "support/allocate.h"
#include "support/interrupt.h"
#include "support/message.h"
#include "support/number.h"
#include "support/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>

static const struct domain_option {
    option_id id;
    epca_domain_kind kind;
    epca_status (*parse)(const epca_model *, const char *, epca_region *, epca_error *);
} domain_options[] = {
    {OPTION_RING, EPCA_TORUS, epca_region_parse_sides},
    {OPTION_TORUS, EPCA_TORUS, epca_region_parse_sides},
    {OPTION_BOX, EPCA_BOX, epca_region_parse},
    {OPTION_GRAPH, EPCA_GRAPH, NULL},
};

static epca_status read_model(request *self, epca_error *error) {
    const arguments *args = self->args;
    if (!args->operand)
        return fail(error, EPCA_BAD_INPUT,
                    "no model given; name a model file, or a built-in from 'epca models'");
    TRY(epca_model_load(args->operand, &self->loaded, error));
    const char *probability = arguments_text(args, OPTION_UPDATE_PROBABILITY);
    if (probability) TRY(epca_model_set_update_probability(self->loaded, probability, error));
    TRY(parameters_apply(args, self->loaded, &self->sweep, error));
    self->model = epca_sweep_point(self->sweep, 0);
    return EPCA_OK;
}

static epca_status choose_domain(const arguments *args, const struct domain_option **chosen,
                                 epca_error *error) {
    *chosen = NULL;
    for (size_t i = 0; i < sizeof domain_options / sizeof *domain_options; i++) {
        const struct domain_option *option = &domain_options[i];
        if (!arguments_text(args, option->id)) continue;
        if (*chosen)
            return fail(error, EPCA_BAD_INPUT, "%s and %s conflict; give only one domain",
                        option_label_of((*chosen)->id).text, option_label_of(option->id).text);
        *chosen = option;
    }
    return EPCA_OK;
}

static epca_status read_domain_kind(const arguments *args, epca_domain *domain, epca_error *error) {
    const struct domain_option *option;
    TRY(choose_domain(args, &option, error));
    domain->kind = option ? option->kind : EPCA_NATURAL_DOMAIN;
    domain->boundary = arguments_text(args, OPTION_BOUNDARY);
    if (domain->boundary && domain->kind != EPCA_BOX)
        return fail(error, EPCA_BAD_INPUT, "--boundary needs --box: no other domain has one");
    domain->pins = args->given[OPTION_PIN].items;
    domain->pin_count = args->given[OPTION_PIN].count;
    return EPCA_OK;
}

static epca_status read_graph(request *self, epca_error *error) {
    const char *path = arguments_text(self->args, OPTION_GRAPH),
               *nodes = arguments_text(self->args, OPTION_NODES);
    bool is_directed = arguments_text(self->args, OPTION_DIRECTED);
    if (!path && (nodes || is_directed))
        return fail(error, EPCA_BAD_INPUT, "%s needs --graph",
                    option_label_of(nodes ? OPTION_NODES : OPTION_DIRECTED).text);
    if (path) TRY(epca_graph_load(path, nodes, is_directed, &self->graph, error));
    self->job.domain.graph = self->graph;
    return EPCA_OK;
}

static epca_status read_regions(request *self, epca_error *error) {
    const struct domain_option *option;
    epca_region *region = &self->job.domain.region;
    TRY(choose_domain(self->args, &option, error));
    if (option && option->parse)
        TRY(option->parse(self->model, arguments_text(self->args, option->id), region, error));
    if (option && option->id == OPTION_RING && region->dimension != 1)
        return arguments_reject(self->args, OPTION_RING, "one length (--torus takes several)",
                                error);
    const char *window = arguments_text(self->args, OPTION_WINDOW);
    return window ? epca_region_parse(self->model, window, &self->job.window, error) : EPCA_OK;
}

static epca_status read_seed(const arguments *args, uint64_t *seed, epca_error *error) {
    if (arguments_text(args, OPTION_SEED))
        return arguments_whole(args, OPTION_SEED, 0, UINT64_MAX, seed, error);
    if (getentropy(seed, sizeof *seed) != 0)
        return fail(error, EPCA_SYSTEM_ERROR, "cannot draw a seed (%s); give one with --seed",
                    strerror(errno));
    /* Many readers of JSON hold every number in a double. */
    *seed %= UINT64_C(1) << 53;
    const char *checkpoint = arguments_text(args, OPTION_CHECKPOINT);
    return checkpoint && !cluster_is_follower() ? epca_checkpoint_seed(checkpoint, seed, error)
                                                : EPCA_OK;
}

static bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    if (!path || !other || path_is_special(path)) return false;
    return strcmp(path, other) == 0 || (stat(path, &a) == 0 && stat(other, &b) == 0 &&
                                        a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

/* No file that is written may replace another of the job, except the start, to carry a run on. */
static epca_status check_files_differ(const arguments *args, epca_error *error) {
    const char *output_path = arguments_text(args, OPTION_OUTPUT),
               *plot = arguments_text(args, OPTION_PLOT),
               *checkpoint = arguments_text(args, OPTION_CHECKPOINT);
    if (checkpoint &&
        (!*checkpoint || is_same_file(checkpoint, output_path) || is_same_file(checkpoint, plot)))
        return arguments_reject(args, OPTION_CHECKPOINT, "a file of its own", error);
    const char *others[] = {plot, args->operand, arguments_text(args, OPTION_GRAPH),
                            arguments_text(args, OPTION_NODES)};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (is_same_file(output_path, others[i]))
            return arguments_reject(args, OPTION_OUTPUT, "a file of its own", error);
    return EPCA_OK;
}

static epca_status read_method(const arguments *args, epca_method *method, epca_error *error) {
    const char *name = arguments_text(args, OPTION_METHOD);
    if (!name) return EPCA_OK;
    for (*method = 0; epca_method_name(*method); ++*method)
        if (strcmp(name, epca_method_name(*method)) == 0) return EPCA_OK;
    return arguments_reject(args, OPTION_METHOD,
                            "auto, envelope, pairs, triples, quadruples or sets", error);
}

static epca_status read_limits(const arguments *args, epca_job *job, epca_error *error) {
    uint64_t threads = 0;
    TRY(arguments_whole(args, OPTION_THREADS, 1, EPCA_MAX_THREADS, &threads, error));
    job->threads = (unsigned)threads;
    TRY(arguments_whole(args, OPTION_MAX_DEPTH, 1, UINT64_MAX, &job->max_depth, error));
    const char *seconds = arguments_text(args, OPTION_MAX_TIME);
    if (seconds && !(number_read_real(seconds, &job->max_seconds) && job->max_seconds > 0))
        return arguments_reject(args, OPTION_MAX_TIME, "a positive number of seconds", error);
    return EPCA_OK;
}

epca_status request_read_sweep(const arguments *args, uint64_t default_samples, request *self,
                               epca_error *error) {
    *self = (request){.args = args,
                      .job = {.samples = default_samples, .cluster = cluster_of_process()}};
    epca_job *job = &self->job;
    TRY(arguments_whole(args, OPTION_SAMPLES, 1, UINT64_MAX, &job->samples, error));
    TRY(check_files_differ(args, error));
    job->checkpoint = arguments_text(args, OPTION_CHECKPOINT);
    if (job->checkpoint) interrupt_defer();
    TRY(read_seed(args, &job->seed, error));
    TRY(cluster_share_seed(&job->seed, error));
    TRY(read_method(args, &job->method, error));
    TRY(read_limits(args, job, error));
    TRY(read_model(self, error));
    TRY(read_domain_kind(args, &job->domain, error));
    return read_graph(self, error);
}

epca_status request_at_point(const request *self, size_t index, request *point, epca_error *error) {
    *point = (request){self->args, epca_sweep_point(self->sweep, index), .job = self->job};
    return read_regions(point, error);
}

epca_status request_read(const arguments *args, uint64_t default_samples, request *self,
                         epca_error *error) {
    TRY(request_read_sweep(args, default_samples, self, error));
    if (epca_sweep_axis_count(self->sweep) == 0) return read_regions(self, error);
    return fail(error, EPCA_BAD_INPUT,
                "-p gives '%s' several values, but this job takes one. A comma separates values, "
                "so write a decimal with a point.",
                request_axis_name(self, 0));
}

const char *request_axis_name(const request *self, size_t axis) {
    return epca_model_parameter_name(self->model, epca_sweep_axis(self->sweep, axis));
}

void request_free(request *self) {
    for (size_t state = 0; self->frequencies && state < EPCA_MAX_STATES; state++)
        free(self->frequencies[state]);
    free(self->frequencies);
    epca_sweep_free(self->sweep);
    epca_model_free(self->loaded);
    epca_graph_free(self->graph);
}

static text_list list_states(request *self, bool is_of_one_cell) {
    size_t count = epca_model_state_count(self->model);
    epca_job job = self->job;
    job.window.dimension = arguments_text(self->args, OPTION_WINDOW) != NULL; /* wherever it lies */
    self->frequencies = allocate(EPCA_MAX_STATES, sizeof *self->frequencies);
    for (size_t state = 0; state < count; state++) {
        self->frequencies[state] = is_of_one_cell
                                       ? epca_state_formula(self->model, state)
                                       : epca_frequency_formula(self->model, &job, state);
        if (!self->frequencies[state]) die("out of memory");
    }
    return (text_list){(const char **)self->frequencies, count};
}

text_list request_observables(request *self) {
    if (arguments_text(self->args, OPTION_OBSERVE)) return self->args->given[OPTION_OBSERVE];
    return list_states(self, false);
}

text_list request_fields(request *self) {
    static const char *VALUE[] = {"self"};
    if (arguments_text(self->args, OPTION_OBSERVE)) return self->args->given[OPTION_OBSERVE];
    for (size_t state = 0; state < epca_model_state_count(self->model); state++)
        if (!epca_model_state_is_number(self->model, state)) return list_states(self, true);
    return (text_list){VALUE, 1};
}

epca_status request_read_level(const arguments *args, double *level, epca_error *error) {
    const char *text = arguments_text(args, OPTION_LEVEL);
    *level = EPCA_DEFAULT_LEVEL;
    if (!text || (number_read_real(text, level) && 0 < *level && *level < 1)) return EPCA_OK;
    bool is_percentage = 1 < *level && *level < 100;
    double example = is_percentage ? *level / 100 : EPCA_DEFAULT_LEVEL;
    char wanted[96];
    snprintf(wanted, sizeof wanted, "a number between 0 and 1, such as %.12g for %.12g%%", example,
             100 * example);
    return arguments_reject(args, OPTION_LEVEL, wanted, error);
}

epca_status request_check_output(const arguments *args, const char *extension, epca_error *error) {
    const char *path = arguments_text(args, OPTION_OUTPUT);
    if (!path || path_has_extension(path, extension) || path_is_special(path)) return EPCA_OK;
    return fail(error, EPCA_BAD_INPUT, "-o needs a name that ends in %s, not '%s'", extension,
                path);
}

int request_dimension(const request *self) {
    return self->job.domain.graph ? 0 : epca_model_dimension(self->model);
}

bool request_sees_only_origin(const request *self) {
    return self->job.domain.kind == EPCA_NATURAL_DOMAIN && epca_model_dimension(self->model) > 0 &&
           self->job.window.dimension == 0;
}
