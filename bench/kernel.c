/* Nanoseconds for each 512 cells of an envelope's step: its random bits alone, their making into
 * throws of the die, and the whole step.
 *
 *   ./kernel MODEL */
#include "base/clock.h"
#include "domain/bound.h"
#include "engine/engine.h"

#include <stdio.h>

enum { STEPS = 20000, SIDE = 6, LANES = 512 };

int main(int argc, char **argv) {
    epca_model *model;
    epca_error error = {"usage: kernel MODEL"};
    if (argc != 2 || epca_model_load(argv[1], &model, &error))
        return fputs(error.message, stderr), 2;
    int dimension = epca_model_dimension(model);
    epca_domain slice = {EPCA_TORUS, .region = {dimension, {0}, {SIDE * SIDE - 1}}};
    if (dimension == 2) slice.region.high[0] = slice.region.high[1] = SIDE - 1;
    epca_system system;
    epca_engine engine;
    epca_board board;
    if (epca_system_init(&system, model, &slice, EPCA_GATHERED, &error) ||
        epca_bound_compile(&system, EPCA_OF_CELLS, &error) ||
        epca_engine_init(&engine, &system, epca_kernel_choose(NULL), 1, &error) ||
        epca_board_init(&board, &(epca_board_spec){&system, .lanes = LANES}, &error))
        return fputs(error.message, stderr), 1;
    epca_engine_seed(&engine, (epca_stream){.seed = 1});

    const epca_die *die = epca_board_die(&board, EPCA_INNER_KIND);
    size_t bits =
        die->is_mirrored + (die->level_count > 0 ? die->levels[0].program.inputs.count : 0);
    double times[4] = {epca_now()};
    for (size_t i = 0; i < STEPS * bits; i++)
        engine.kernel->generate(&engine.lead->source->generator, engine.lead->ties,
                                EPCA_SLICE_LINES);
    times[1] = epca_now();
    for (size_t i = 0; i < STEPS; i++)
        epca_worker_throw(engine.lead, epca_board_die_number(&board, EPCA_INNER_KIND),
                          (size_t)EPCA_SLICE_LINES * EPCA_LINE_BYTES);
    times[2] = epca_now();
    for (size_t i = 0; i < STEPS; i++) epca_engine_step(&engine, &board, NULL);
    times[3] = epca_now();
    printf("%zu", bits);
    for (size_t i = 0; i < 3; i++)
        printf(" %g", 1e9 * (times[i + 1] - times[i]) / STEPS /
                          (double)(i < 2 ? EPCA_SLICE_LINES : board.whole.line_count));
    return 0;
}
