/* Prints the mean seconds that it takes to draw some samples: calls N SAMPLES CALLS. */
#include <epca.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool draw(const epca_model *model, const epca_job *job) {
    epca_sampler *sampler;
    if (epca_sampler_new(model, job, &sampler, NULL)) return false;
    uint8_t *states = malloc(job->samples * epca_sampler_cell_count(sampler));
    bool is_drawn = states && epca_sampler_read(sampler, job->samples, states, NULL) == EPCA_OK;
    free(states);
    epca_sampler_free(sampler);
    return is_drawn;
}

int main(int argc, char **argv) {
    epca_model *model;
    if (argc != 4 || epca_model_load("majority", &model, NULL)) return 1;
    int64_t size = atol(argv[1]), calls = atol(argv[3]);
    epca_job job = {
        .domain = {EPCA_BOX, {1, {-size}, {size}}}, .samples = atol(argv[2]), .threads = 1};
    double start = now();
    for (; job.seed < (uint64_t)calls; job.seed++)
        if (!draw(model, &job)) return 1;
    printf("%g\n", (now() - start) / (double)calls);
    epca_model_free(model);
    return 0;
}
