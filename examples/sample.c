/* Prints exact samples of Majority on the cells -8 to 8.
 *
 *     cc sample.c $(pkg-config --cflags --libs epca)
 */
#include <epca.h>
#include <stdio.h>

enum { SAMPLES = 5, CELLS = 17 };

int main(void) {
    epca_model *model = NULL;
    epca_sampler *sampler = NULL;
    epca_error error;
    uint8_t states[SAMPLES][CELLS];
    epca_job job = {
        .domain = {.kind = EPCA_BOX, .region = {.dimension = 1, .low = {-8}, .high = {8}}},
        .samples = SAMPLES,
        .seed = 1};

    epca_status status = epca_model_load("majority", &model, &error);
    if (!status) status = epca_model_set_parameter(model, "alpha", "0.4", &error);
    if (!status) status = epca_sampler_new(model, &job, &sampler, &error);
    if (!status) status = epca_sampler_read(sampler, SAMPLES, &states[0][0], &error);
    if (status) fprintf(stderr, "%s\n", error.message);

    for (int sample = 0; !status && sample < SAMPLES; sample++) {
        for (int cell = 0; cell < CELLS; cell++)
            fputs(epca_model_state_name(model, states[sample][cell]), stdout);
        putchar('\n');
    }
    epca_sampler_free(sampler);
    epca_model_free(model);
    return (int)status;
}
