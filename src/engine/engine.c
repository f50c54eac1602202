#include "engine/engine.h"

#include "engine/members.h"
#include "engine/merge.h"
#include "engine/update.h"

/* A tile outweighs handing it to a thread, and its stream's pools. */
enum { TILE_LINES = 256, MOST_TILES = 256 };

/* Each kind of listed cell has pools of its own in every tile. */
enum { MOST_TILES_TIMES_KINDS = 1 << 12 };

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
    const epca_stint *stint;
    size_t tile_count;
} shared_step;

static void update_tile(void *context, unsigned member, size_t tile) {
    const shared_step *step = context;
    const epca_engine *engine = step->engine;
    epca_worker *hand = engine->hands[member];
    hand->source = tile == 0 ? engine->lead->source : engine->sources.items[tile - 1];
    epca_stream stream = engine->stream;
    stream.tile = tile;
    if (tile >= engine->seeded_tiles) epca_worker_seed(hand, &stream);
    size_t count = step->stint->count;
    for (size_t i = tile * count / step->tile_count; i < (tile + 1) * count / step->tile_count; i++)
        step->update(step->board, step->stint->first + i, hand);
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

static epca_status outcome_of(const epca_worker *worker, epca_error *error) {
    return worker->status == EPCA_OK
               ? EPCA_OK
               : EPCA_FAIL(error, worker->status, "%s", worker->error.message);
}

/* The slices are those of the board, or of its members. */
static inline epca_status run_pass(epca_engine *self, const epca_board *board,
                                   epca_slice_update *update, const epca_stint *stint,
                                   epca_error *error) {
    size_t tiles = epca_tile_count(stint->line_count);
    while (tiles > 1 && tiles * self->system->kinds.count > MOST_TILES_TIMES_KINDS) tiles /= 2;
    if (tiles == 1) {
        for (size_t i = 0; i < stint->count; i++) update(board, stint->first + i, self->lead);
        return outcome_of(self->lead, error);
    }
    if (!equip(self, tiles)) return EPCA_NO_MEMORY(error);
    shared_step step = {self, board, update, stint, tiles};
    EPCA_TRY(epca_engine_share(self, tiles, update_tile, &step, error));
    if (tiles > self->seeded_tiles) self->seeded_tiles = tiles;
    for (unsigned i = 0; i < self->threads; i++) EPCA_TRY(outcome_of(self->hands[i], error));
    return EPCA_OK;
}

static bool is_swept(const epca_engine *self) {
    return epca_turn_count(self->system) > 1;
}

/* Gives `board`, which is the host or its members, the new states of the cells whose turn it is. */
static epca_status take_turn(epca_engine *self, const epca_board *host, epca_board *board,
                             epca_error *error) {
    const epca_stint *stint = epca_board_stint(board);
    EPCA_TRY(run_pass(self, host, board == host ? epca_update_slice : epca_update_members, stint,
                      error));
    self->work += stint->work;
    if (is_swept(self)) return run_pass(self, board, epca_commit_slice, stint, error);
    uint8_t *previous = board->now;
    board->now = board->next;
    board->next = previous;
    return EPCA_OK;
}

/* Each cell moves once in a sweep, so one throw serves all the turns. */
static epca_status keep_throws(epca_engine *self, epca_board *board, epca_error *error) {
    size_t planes = epca_die_plane_count(epca_board_die(board, EPCA_INNER_KIND));
    if (!board->throws)
        board->throws = epca_allocate_lines(planes * board->plane_bytes / EPCA_LINE_BYTES);
    return board->throws ? run_pass(self, board, epca_throw_slice, &board->whole, error)
                         : EPCA_NO_MEMORY(error);
}

static void draw_key(epca_engine *self, epca_board *board) {
    uint8_t lines[2 * EPCA_LINE_BYTES];
    self->kernel->generate(&self->lead->source->generator, lines, 2);
    memcpy(board->key, lines, sizeof board->key);
}

/* The boundary is redrawn after the last turn. */
static epca_status end_step(epca_engine *self, epca_board *board, epca_error *error) {
    board->age++;
    epca_draw_boundary(board, self->lead);
    size_t second_pass = board->format->word_count > 0 ? epca_first_map_plane(board->format) : 0;
    epca_fill_margins(board, second_pass, board->plane_count);
    if (second_pass > 0) {
        EPCA_TRY(run_pass(self, board, epca_update_blocks, &board->whole, error));
        epca_fill_margins(board, 0, second_pass);
    }
    if (!board->members) return EPCA_OK;
    board->members->age++;
    epca_members_fill_margins(board);
    return epca_members_merge(board, self->kernel, &self->work, error);
}

epca_status epca_engine_step(epca_engine *self, epca_board *board, epca_error *error) {
    if (board->spec.bound == EPCA_OF_CONFIGURATIONS) EPCA_TRY(epca_members_list(board, error));
    if (self->system->list.reckoned_count > 0 ||
        (self->system->has_lookups && epca_may_look_up(board->spec.bound)))
        draw_key(self, board);
    for (epca_board *own = board; own && own->spec.cone; own = own->members)
        epca_board_shrink(own, 1);
    for (size_t turn = 0; turn < epca_turn_count(self->system); turn++) {
        for (epca_board *own = board; own; own = own->members) {
            if (turn > 0) epca_pin_and_wrap(own);
            epca_board_begin_turn(own, turn);
            if (turn == 0 && own == board && board->masks)
                EPCA_TRY(keep_throws(self, board, error));
            EPCA_TRY(take_turn(self, board, own, error));
        }
    }
    return end_step(self, board, error);
}
