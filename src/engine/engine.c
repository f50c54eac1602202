#include "engine/engine.h"

#include "engine/members.h"
#include "engine/merge.h"
#include "engine/update.h"

#include <stdatomic.h>

/* A tile outweighs its seeding, and a few of them outweigh waking the team. */
enum { TILE_SLICES = 64, SHARED_TILES = 4 };

epca_status epca_engine_init(epca_engine *self, const epca_system *system,
                             const epca_kernel *kernel, unsigned threads, epca_error *error) {
    *self = (epca_engine){.system = system,
                          .kernel = kernel,
                          .threads = threads,
                          .lead = epca_worker_new(system, kernel),
                          .hands = EPCA_NEW(epca_worker *, threads)};
    return self->lead && self->hands ? EPCA_OK : EPCA_NO_MEMORY(error);
}

void epca_engine_free(epca_engine *self) {
    epca_team_free(self->team);
    for (unsigned i = 0; self->hands && i < self->threads; i++) epca_worker_free(self->hands[i]);
    free(self->hands);
    epca_worker_free(self->lead);
}

void epca_engine_seed(epca_engine *self, epca_stream stream) {
    self->stream = stream;
    epca_worker_seed(self->lead, &stream);
}

bool epca_engine_shares_steps(double bits) {
    return bits >= (double)SHARED_TILES * TILE_SLICES * EPCA_SLICE_LINES * EPCA_LINE_BITS;
}

typedef struct {
    epca_engine *engine;
    const epca_board *board;
    epca_slice_update *update;
    size_t slice_count, tile_count;
    atomic_size_t next_tile;
} shared_step;

static void update_tile(const shared_step *step, epca_worker *worker, size_t tile) {
    size_t count = step->slice_count;
    for (size_t i = tile * count / step->tile_count; i < (tile + 1) * count / step->tile_count; i++)
        step->update(step->board, i, worker);
}

static void update_other_tiles(void *context, unsigned member) {
    shared_step *step = context;
    epca_worker *hand = step->engine->hands[member];
    epca_stream stream = step->engine->stream;
    while ((stream.tile = atomic_fetch_add(&step->next_tile, 1)) < step->tile_count) {
        epca_worker_seed(hand, &stream);
        update_tile(step, hand, stream.tile);
    }
}

static epca_status update_tiles(epca_engine *self, shared_step *step, epca_error *error) {
    bool is_shared = self->threads > 1 && step->tile_count >= SHARED_TILES;
    unsigned own = self->threads - 1;
    for (unsigned i = is_shared ? 0 : own; i < self->threads; i++) {
        if (!self->hands[i]) self->hands[i] = epca_worker_new(self->system, self->kernel);
        if (!self->hands[i]) return EPCA_NO_MEMORY(error);
    }
    if (is_shared && !self->team) EPCA_TRY(epca_team_new(self->threads - 1, &self->team, error));
    if (is_shared) epca_team_start(self->team, update_other_tiles, step);
    update_tile(step, self->lead, 0);
    update_other_tiles(step, own);
    if (is_shared) epca_team_wait(self->team);
    return EPCA_OK;
}

static inline epca_status run_pass(epca_engine *self, const epca_board *board,
                                   epca_slice_update *update, size_t slice_count,
                                   epca_error *error) {
    /* Each kind of listed cell would need its pools refilled in every tile. */
    size_t tile_count = self->system->shape == EPCA_ON_LIST ? 1 : slice_count / TILE_SLICES;
    if (tile_count > 1)
        return update_tiles(self, &(shared_step){self, board, update, slice_count, tile_count, 1},
                            error);
    for (size_t i = 0; i < slice_count; i++) update(board, i, self->lead);
    return EPCA_OK;
}

static void turn_page(epca_engine *self, epca_board *board) {
    uint8_t *previous = board->now;
    board->now = board->next;
    board->next = previous;
    board->age++;
    self->work += board->step_work;
}

static epca_status step_members(epca_engine *self, epca_board *host, epca_error *error) {
    epca_board *members = host->members;
    if (members->spec.cone) epca_board_shrink(members);
    EPCA_TRY(run_pass(self, host, epca_update_members, members->slices.count, error));
    turn_page(self, members);
    epca_members_fill_margins(host);
    return epca_members_merge(host, &self->work, error);
}

epca_status epca_engine_step(epca_engine *self, epca_board *board, epca_error *error) {
    if (board->spec.bound == EPCA_OF_CONFIGURATIONS) EPCA_TRY(epca_members_list(board, error));
    if (board->spec.cone) epca_board_shrink(board);
    EPCA_TRY(run_pass(self, board, epca_update_slice, board->slices.count, error));
    turn_page(self, board);
    epca_draw_boundary(board, self->lead);
    size_t second_pass = board->format->word_count > 0 ? epca_first_map_plane(board->format) : 0;
    epca_fill_margins(board, second_pass, board->plane_count);
    if (second_pass > 0) {
        EPCA_TRY(run_pass(self, board, epca_update_blocks, board->slices.count, error));
        epca_fill_margins(board, 0, second_pass);
    }
    if (board->members) EPCA_TRY(step_members(self, board, error));
    self->stream.step++;
    return EPCA_OK;
}
