/* Runs a probe's gauges over their sheets, and counts the high bits of their outputs. */
#include "engine/update.h"
#include "simulate/probe.h"

/* A line more than they need staggers the cache. */
enum { STRIP_LINES = EPCA_GAUGE_LINES + 1, OUTPUT_LINES = EPCA_STRETCH_LINES + 1 };

_Static_assert((int)EPCA_STRETCH_LINES <= (int)EPCA_MOST_COUNTED_LINES, "counters would overflow");

typedef struct {
    const epca_probe *probe;
    const epca_board *board;
    const epca_kernel *kernel;
    ptrdiff_t drift; /* how many cells a cone's moving frame has carried the window */
    size_t tile_count;
    /* Each thread has its totals, then slots, a strip for each, and outputs. */
    uint8_t *memory;
    size_t slots_at, strips_at, outputs_at, thread_bytes;
} counting;

static size_t whole_lines(size_t bytes) {
    return epca_round_up(bytes, EPCA_LINE_BYTES);
}

static void run_gauge(const counting *self, uint8_t *memory, const epca_stretch *stretch,
                      size_t done) {
    const epca_board *board = self->board;
    const epca_sheet *sheet = &self->probe->sheets.items[stretch->sheet];
    const epca_program *program = &sheet->gauge.program;
    epca_slice slice = {stretch->line + done,
                        .line_count = EPCA_MIN(stretch->line_count - done, EPCA_GAUGE_LINES)};
    uint8_t **slots = (uint8_t **)(memory + self->slots_at);
    for (size_t i = 0; i < epca_program_slot_count(program); i++)
        slots[i] = memory + self->strips_at + i * STRIP_LINES * EPCA_LINE_BYTES;
    slots[0] = sheet->mask + slice.line * EPCA_LINE_BYTES;
    for (size_t i = 1; i < program->inputs.count; i++) {
        uint32_t label = program->inputs.items[i] - EPCA_FIRST_READING_LABEL,
                 planes = (uint32_t)board->plane_count;
        ptrdiff_t cells = self->drift + sheet->key[1 + label / planes];
        slots[i] = epca_read_shifted(epca_board_plane(board, label % planes), &slice,
                                     cells * (ptrdiff_t)board->spec.lanes, self->kernel, slots[i]);
    }
    for (size_t i = 0; i < program->output_count; i++)
        slots[program->inputs.count + i] =
            memory + self->outputs_at + (i * OUTPUT_LINES + done) * EPCA_LINE_BYTES;
    self->kernel->run(program, slots, slice.line_count);
}

static void count_stretch(const counting *self, uint8_t *memory, const epca_stretch *stretch) {
    const epca_gauge *gauge = &self->probe->sheets.items[stretch->sheet].gauge;
    size_t lanes = self->board->spec.lanes, columns = epca_divide_up(lanes, EPCA_LINE_BITS);
    for (size_t done = 0; done < stretch->line_count; done += EPCA_GAUGE_LINES)
        run_gauge(self, memory, stretch, done);
    for (size_t i = 0; i < gauge->program.output_count; i++) {
        for (size_t column = 0; column < columns; column++) {
            epca_planes lines = {memory + self->outputs_at +
                                     (i * OUTPUT_LINES + column) * EPCA_LINE_BYTES,
                                 columns * EPCA_LINE_BYTES, stretch->line_count / columns};
            self->kernel->count(lines, lanes / columns, gauge->weights[i],
                                (uint64_t *)memory + column * EPCA_LINE_BITS);
        }
    }
}

static void count_tile(void *context, unsigned member, size_t tile) {
    const counting *self = context;
    size_t count = self->probe->stretches.count;
    for (size_t i = tile * count / self->tile_count; i < (tile + 1) * count / self->tile_count; i++)
        count_stretch(self, self->memory + member * self->thread_bytes,
                      &self->probe->stretches.items[i]);
}

static bool make_room(counting *self, epca_scratch *scratch, size_t threads) {
    const epca_probe *probe = self->probe;
    self->slots_at = whole_lines(self->board->spec.lanes * sizeof(uint64_t));
    self->strips_at = self->slots_at + whole_lines(probe->slot_count * sizeof(uint8_t *));
    self->outputs_at = self->strips_at + probe->slot_count * STRIP_LINES * EPCA_LINE_BYTES;
    self->thread_bytes = self->outputs_at + probe->output_count * OUTPUT_LINES * EPCA_LINE_BYTES;
    size_t needed = threads * self->thread_bytes / EPCA_LINE_BYTES;
    if (needed > scratch->line_count) {
        free(scratch->memory);
        scratch->memory = epca_allocate_lines(needed);
        scratch->line_count = scratch->memory ? needed : 0;
    }
    self->memory = scratch->memory;
    return self->memory;
}

epca_status epca_probe_measure(const epca_probe *self, const epca_board *board, epca_engine *engine,
                               epca_scratch *scratch, int64_t *totals, epca_error *error) {
    counting job = {self, board, engine->kernel,
                    .drift = -(ptrdiff_t)epca_bounds_index(&self->frame, board->frame.low),
                    .tile_count = epca_tile_count(self->line_count)};
    size_t threads = job.tile_count > 1 ? engine->threads : 1, lanes = board->spec.lanes;
    if (!make_room(&job, scratch, threads)) return EPCA_NO_MEMORY(error);
    for (size_t i = 0; i < threads; i++) memset(job.memory + i * job.thread_bytes, 0, job.slots_at);
    EPCA_TRY(epca_engine_share(engine, job.tile_count, count_tile, &job, error));
    uint64_t base = 0, *sums = (uint64_t *)job.memory;
    for (size_t i = 0; i < self->sheets.count; i++)
        base += self->sheets.items[i].gauge.base * self->sheets.items[i].translate_count;
    for (size_t i = 1; i < threads; i++)
        for (size_t lane = 0; lane < lanes; lane++)
            sums[lane] += sums[i * job.thread_bytes / sizeof *sums + lane];
    for (size_t lane = 0; lane < lanes; lane++) totals[lane] = (int64_t)(base + sums[lane]);
    return EPCA_OK;
}
