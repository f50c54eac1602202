/* libFuzzer's way into each parser. The variable EPCA_FUZZ names the target, and run.py runs it. */
#include "base/bytes.h"
#include "formats/saved.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void target(const char *text, size_t length);

static bool stop_soon(const epca_progress *progress, void *context) {
    (void)context;
    return progress->seconds < 0.1;
}

static const epca_job QUICK = {
    .samples = 2, .seed = 1, .threads = 1, .max_depth = 8, .progress = stop_soon};

static epca_model *load(const char *name) {
    epca_model *model;
    if (epca_model_load(name, &model, NULL) != EPCA_OK) abort();
    return model;
}

static void estimate(const epca_model *model, const epca_job *job, const char *observable) {
    epca_interval interval;
    epca_estimate(model, job, &(epca_question){&observable, .count = 1}, &interval,
                  &(epca_report){0}, &(epca_error){""});
}

static void run_briefly(const epca_model *model, epca_job job) {
    job.method = EPCA_METHOD_ENVELOPE;
    estimate(model, &job, "mean(self)");
}

static void fuzz_formula(const char *text, size_t length) {
    (void)length;
    epca_model *model = load("noisy-xor");
    epca_job job = QUICK;
    job.domain = (epca_domain){EPCA_TORUS, .region = {1, {0}, {3}}};
    estimate(model, &job, text);
    epca_sweep *sweep;
    if (!strchr(text, ':') || strlen(text) < 10) /* a long range may rightly take seconds */
        epca_sweep_new(model, &(epca_setting){"epsilon", text}, 1, NULL, &sweep, NULL),
            epca_sweep_free(sweep);
    epca_model_free(model);
}

static void fuzz_model(const char *text, size_t length) {
    static const char EDGES[] = "a b 0.5\nb c -1\na c 2\nc d 1/3\n";
    epca_model *model;
    if (epca_model_parse(text, length, "fuzz", &model, &(epca_error){""}) != EPCA_OK) return;
    epca_job job = QUICK;
    int dimension = epca_model_dimension(model);
    if (dimension > 0)
        job.domain = (epca_domain){EPCA_TORUS, .region = {dimension, {0}, {2, 2, 2}}};
    run_briefly(model, job);
    epca_graph *graph;
    if (epca_graph_parse(&(epca_file_text){EDGES, sizeof EDGES - 1, "edges"}, NULL, false, &graph,
                         NULL))
        abort();
    job.domain = (epca_domain){EPCA_GRAPH, .graph = graph};
    run_briefly(model, job);
    epca_graph_free(graph);
    epca_model_free(model);
}

/* As a region, a boundary, a pin and a start. */
static void fuzz_domain(const char *text, size_t length) {
    (void)length;
    epca_model *model = load("lattice-gas");
    epca_region region;
    epca_region_parse(model, text, &region, &(epca_error){""});
    epca_region_parse_sides(model, text, &region, &(epca_error){""});
    epca_job job = QUICK;
    job.domain = (epca_domain){EPCA_BOX, .region = {2, {-1, -1}, {1, 2}}, .boundary = text};
    if (!strchr(text, '=')) run_briefly(model, job);
    job.domain = (epca_domain){EPCA_TORUS, job.domain.region, .pins = &text,
                               .pin_count = strchr(text, '=') != NULL};
    epca_history history;
    epca_simulate(model, &job, &(epca_scenario){job.domain.pin_count ? NULL : text, .steps = 1},
                  &history, &(epca_error){""});
    free(history.rows);
    epca_model_free(model);
}

/* A form feed separates the edges from the nodes' values. */
static void fuzz_graph(const char *text, size_t length) {
    const char *cut = memchr(text, '\f', length);
    epca_file_text edges = {text, cut ? (size_t)(cut - text) : length, "edges"};
    epca_file_text values = {cut ? cut + 1 : text, length - edges.length - (cut != NULL), "nodes"};
    epca_graph *graph;
    if (epca_graph_parse(&edges, cut ? &values : NULL, length % 2, &graph, &(epca_error){""}))
        return;
    epca_model *model = load("ising");
    epca_job job = QUICK;
    job.domain = (epca_domain){EPCA_GRAPH, .graph = graph};
    run_briefly(model, job);
    epca_model_free(model);
    epca_graph_free(graph);
}

static void fuzz_saved(const char *text, size_t length,
                       epca_status (*read)(saved_set *, FILE *, epca_error *)) {
    static const char EDGES[] = "a A\n0 1\ntime\n";
    /* A real file, because a .npy start is mapped. */
    FILE *file = tmpfile();
    epca_graph *graph;
    if (!file || fwrite(text, 1, length, file) != length ||
        epca_graph_parse(&(epca_file_text){EDGES, sizeof EDGES - 1, "edges"}, NULL, false, &graph,
                         NULL))
        abort();
    epca_model *model = load("majority");
    epca_region cells = {1, {0}, {4}};
    const epca_domain domains[] = {{EPCA_TORUS, .region = cells}, {EPCA_GRAPH, .graph = graph}};
    for (size_t i = 0; i < sizeof domains / sizeof *domains; i++) {
        saved_set saved = {"fuzz", .set = {model, &domains[i], cells, .cells = 5}};
        if (fseek(file, 0, SEEK_SET) != 0) abort();
        read(&saved, file, &(epca_error){""});
        free(saved.states);
    }
    epca_graph_free(graph);
    epca_model_free(model);
    fclose(file);
}

static void fuzz_npy(const char *text, size_t length) {
    fuzz_saved(text, length, saved_read_npy);
}
static void fuzz_csv(const char *text, size_t length) {
    fuzz_saved(text, length, saved_read_csv);
}

/* The checksum would stop every change, so it is made right. */
static void write_checkpoint(const char *path, const char *text, size_t length) {
    size_t parts[3];
    int heading = 0;
    /* NOLINTNEXTLINE(cert-err34-c) */
    sscanf(text, "epca checkpoint format %*u stream %*u seed %*u bytes %zu %zu %zu%n", parts,
           parts + 1, parts + 2, &heading);
    FILE *file = fopen(path, "wb");
    if (!file) abort();
    size_t at = (size_t)heading + 1;
    uint64_t hash = heading > 0 && at <= length ? epca_hash(0, text, at) : 0;
    for (size_t i = 0; hash && i < 3 && parts[i] <= length - at; at += parts[i++])
        if (i < 2 || parts[i] > 0) hash = epca_hash(hash, text + at, parts[i]);
    bool is_whole = hash && at + sizeof hash == length;
    fwrite(text, 1, is_whole ? at : length, file);
    fwrite(&hash, sizeof hash, is_whole, file);
    fclose(file);
}

/* The jobs are those of the seeds in run.py, made longer. */
static void fuzz_checkpoint(const char *text, size_t length) {
    char path[64];
    snprintf(path, sizeof path, "checkpoint-%d", getpid());
    epca_model *model = load("majority");
    epca_job job = {{EPCA_BOX, .region = {1, {0}, {4}}},
                    .samples = 12,
                    .seed = 1,
                    .threads = 1,
                    .progress = stop_soon,
                    .checkpoint = path};
    const char *observable = "x[0]";
    write_checkpoint(path, text, length);
    estimate(model, &job, observable);
    write_checkpoint(path, text, length);
    epca_history history;
    epca_simulate(model, &job, &(epca_scenario){.steps = 3, .question = {&observable, .count = 1}},
                  &history, &(epca_error){""});
    free(history.rows);
    write_checkpoint(path, text, length);
    epca_sampler *sampler;
    if (epca_sampler_new(model, &job, &sampler, NULL) == EPCA_OK)
        epca_sampler_read(sampler, 12, (uint8_t[60]){0}, &(epca_error){""});
    epca_sampler_free(sampler);
    epca_model_free(model);
    unlink(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *name;
        target *run;
    } TARGETS[] = {{"formula", fuzz_formula}, {"model", fuzz_model},
                   {"network", fuzz_model},   {"domain", fuzz_domain},
                   {"graph", fuzz_graph},     {"npy", fuzz_npy},
                   {"csv", fuzz_csv},         {"checkpoint", fuzz_checkpoint}};
    const char *name = getenv("EPCA_FUZZ");
    char *text = calloc(size + 1, 1);
    if (!text || !name) abort();
    memcpy(text, data, size);
    for (size_t i = 0; i < sizeof TARGETS / sizeof *TARGETS; i++)
        if (strcmp(name, TARGETS[i].name) == 0) TARGETS[i].run(text, size);
    free(text);
    return 0;
}
