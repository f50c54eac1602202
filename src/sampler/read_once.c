#include "sampler/read_once.h"

#include "engine/readout.h"
#include "sampler/patience.h"

typedef struct {
    epca_runner *runner;
    epca_chunk *chunk;
    uint64_t block_length;
    epca_board board;
    epca_readout readout;
    uint64_t block;
    size_t begun, open_count;
    uint64_t is_open[EPCA_MAX_LANES / 64]; /* a bit for each lane that has an unfinished sample */
    uint32_t samples[EPCA_MAX_LANES];      /* which one */
    uint32_t begun_in[EPCA_MAX_LANES];     /* and its first block, modulo 2^32 */
} reader;

/* Each open sample is the state after its latest block, until a success makes that final. */
static void record_lanes(reader *self, size_t word, uint64_t successes) {
    const epca_readout readout = self->readout;
    uint8_t *samples = self->chunk->samples;
    uint64_t open = self->is_open[word] & ~successes;
    uint32_t longest = 0, block = (uint32_t)self->block;
    for (uint64_t left = open; left; left &= left - 1) {
        size_t lane = 64 * word + (size_t)__builtin_ctzll(left);
        epca_readout_lane(&readout, lane, samples + self->samples[lane] * readout.stride);
        longest = EPCA_MAX(longest, block - self->begun_in[lane]);
    }
    size_t begun = self->begun, count = self->chunk->count;
    for (; successes && begun < count; successes &= successes - 1, begun++) {
        size_t lane = 64 * word + (size_t)__builtin_ctzll(successes);
        epca_readout_lane(&readout, lane, samples + begun * readout.stride);
        self->samples[lane] = (uint32_t)begun;
        self->begun_in[lane] = block;
        open |= successes & -successes;
    }
    self->begun = begun;
    self->is_open[word] = open;
    self->open_count += (size_t)__builtin_popcountll(open);
    if (open)
        self->chunk->greatest_depth =
            EPCA_MAX(self->chunk->greatest_depth, (longest + 1ULL) * self->block_length);
}

static epca_status run_block(reader *self) {
    epca_problem *problem = self->runner->problem;
    size_t lanes = self->board.spec.lanes, finished = self->begun - self->open_count;
    epca_board_forget(&self->board);
    EPCA_TRY(epca_runner_advance(self->runner, &self->board, self->block_length));
    epca_census census;
    epca_census_take(&census, &self->board, NULL);
    epca_readout_load(&self->readout, &self->board);
    self->open_count = 0;
    for (size_t word = 0; 64 * word < lanes; word++)
        record_lanes(self, word, ~census.unsettled[word] & epca_low_bits(lanes));
    self->block++;
    self->chunk->total_depth += (double)self->open_count * (double)self->block_length;
    atomic_fetch_add(&problem->watch.finished, self->begun - self->open_count - finished);
    if (self->chunk->greatest_depth <= problem->max_depth) return EPCA_OK;
    self->chunk->only_met_max_depth = true;
    return epca_give_up_at_max_depth(problem->max_depth, &problem->system, &self->runner->error);
}

epca_status epca_read_once_fill(epca_runner *runner, size_t lanes, uint64_t block_length,
                                epca_chunk *chunk) {
    const epca_problem *problem = runner->problem;
    reader self = {.runner = runner, .chunk = chunk, .block_length = block_length};
    epca_board_spec spec = {
        .system = &problem->system, .lanes = lanes, .tracking = EPCA_WITH_TRAJECTORY};
    epca_status status = epca_board_init(&self.board, &spec, &runner->error);
    if (status == EPCA_OK)
        status = epca_readout_init(&self.readout, &problem->window, problem->system.state_count,
                                   lanes, &runner->error);
    epca_runner_seed(runner, EPCA_FOR_SAMPLES, chunk->first, 0);
    while (status == EPCA_OK && (self.begun < chunk->count || self.open_count > 0))
        status = run_block(&self);
    if (status == EPCA_OK) chunk->delivered = chunk->count;
    epca_readout_free(&self.readout);
    epca_board_free(&self.board);
    return status;
}
