#include "engine/engine.h"

#include "engine/members.h"
#include "engine/merge.h"
#include "engine/update.h"

/* A tile outweighs handing it to a thread, and its stream's pools. */
enum { TILE_LINES = 256, MOST_TILES = 256 };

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
    epca_squad_free(self->squad);
    for (unsigned i = 0; self->hands && i < self->threads; i++) epca_worker_free(self->hands[i]);
    for (size_t i = 0; i < self->sources.count; i++) free(self->sources.items[i]);
    free(self->hands);
    free(self->sources.items);
    epca_worker_free(self->lead);
}

void epca_engine_seed(epca_engine *self, epca_stream stream) {
    self->stream = stream;
    self->seeded_tiles = 1;
    epca_worker_seed(self->lead, &stream);
}

/* A power of two divides evenly among the usual numbers of cores. */
size_t epca_tile_count(size_t line_count) {
    size_t count = 1;
    while (count < MOST_TILES && 2 * count * TILE_LINES <= line_count) count *= 2;
    return count;
}

epca_status epca_engine_share(epca_engine *self, size_t item_count, epca_item_task *task,
                              void *context, epca_error *error) {
    if (self->threads == 1 || item_count == 1) {
        for (size_t item = 0; item < item_count; item++) task(context, 0, item);
        return EPCA_OK;
    }
    if (!self->squad) EPCA_TRY(epca_squad_new(self->threads, &self->squad, error));
    epca_squad_share(self->squad, item_count, task, context);
    return EPCA_OK;
}

typedef struct {
    const epca_engine *engine;
    const epca_board *board;
    epca_slice_update *update;
    size_t slice_count, tile_count;
} shared_step;

static void update_tile(void *context, unsigned member, size_t tile) {
    const shared_step *step = context;
    const epca_engine *engine = step->engine;
    epca_worker *hand = engine->hands[member];
    hand->source = tile == 0 ? engine->lead->source : engine->sources.items[tile - 1];
    epca_stream stream = engine->stream;
    stream.tile = tile;
    if (tile >= engine->seeded_tiles) epca_worker_seed(hand, &stream);
    size_t count = step->slice_count;
    for (size_t i = tile * count / step->tile_count; i < (tile + 1) * count / step->tile_count; i++)
        step->update(step->board, i, hand);
}

static bool equip(epca_engine *self, size_t tile_count) {
    for (unsigned i = 0; !self->hands[self->threads - 1]; i++) {
        if (!self->hands[i]) self->hands[i] = epca_worker_new(self->system, self->kernel);
        if (!self->hands[i]) return false;
    }
    if (!EPCA_RESERVE(&self->sources, tile_count - 1)) return false;
    for (; self->sources.count < tile_count - 1; self->sources.count++) {
        self->sources.items[self->sources.count] = epca_source_new(self->system);
        if (!self->sources.items[self->sources.count]) return false;
    }
    return true;
}

/* Updates the slices of `sliced`, which is the board or its members. */
static inline epca_status run_pass(epca_engine *self, const epca_board *board,
                                   epca_slice_update *update, const epca_board *sliced,
                                   epca_error *error) {
    /* Each kind of listed cell would need pools of its own in every tile. */
    size_t tiles = self->system->shape == EPCA_ON_LIST ? 1 : epca_tile_count(sliced->line_count);
    if (tiles == 1) {
        for (size_t i = 0; i < sliced->slices.count; i++) update(board, i, self->lead);
        return EPCA_OK;
    }
    if (!equip(self, tiles)) return EPCA_NO_MEMORY(error);
    shared_step step = {self, board, update, sliced->slices.count, tiles};
    EPCA_TRY(epca_engine_share(self, tiles, update_tile, &step, error));
    if (tiles > self->seeded_tiles) self->seeded_tiles = tiles;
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
    if (members->spec.cone) epca_board_shrink(members, 1);
    EPCA_TRY(run_pass(self, host, epca_update_members, members, error));
    turn_page(self, members);
    epca_members_fill_margins(host);
    return epca_members_merge(host, &self->work, error);
}

epca_status epca_engine_step(epca_engine *self, epca_board *board, epca_error *error) {
    if (board->spec.bound == EPCA_OF_CONFIGURATIONS) EPCA_TRY(epca_members_list(board, error));
    if (board->spec.cone) epca_board_shrink(board, 1);
    EPCA_TRY(run_pass(self, board, epca_update_slice, board, error));
    turn_page(self, board);
    epca_draw_boundary(board, self->lead);
    size_t second_pass = board->format->word_count > 0 ? epca_first_map_plane(board->format) : 0;
    epca_fill_margins(board, second_pass, board->plane_count);
    if (second_pass > 0) {
        EPCA_TRY(run_pass(self, board, epca_update_blocks, board, error));
        epca_fill_margins(board, 0, second_pass);
    }
    if (board->members) EPCA_TRY(step_members(self, board, error));
    return EPCA_OK;
}
