#include "engine/update.h"

#include "engine/look_up.h"
#include "engine/members.h"
#include "engine/reckon.h"

static inline void gather(uint8_t *restrict to, const uint8_t *plane, const uint32_t *sources,
                          size_t count, size_t size) {
    size_t i = 0;
    for (size_t group = 8 / size; size < 8 && i + group <= count;
         i += group) { /* one store for several loads */
        uint64_t word = 0;
#pragma GCC unroll 8
        for (size_t j = 0; j < group; j++) {
            uint64_t cell = 0;
            memcpy(&cell, plane + sources[i + j] * size, EPCA_MIN(size, sizeof cell));
            word |= cell << 8 * size * j;
        }
        epca_store_word(to + i * size, word);
    }
    for (; i < count; i++) memcpy(to + i * size, plane + sources[i] * size, size);
}

/* A listed cell's input is collected member by member. */
static uint8_t *read_listed(const epca_board *board, const epca_slice *slice, size_t label,
                            uint8_t *strip) {
    const epca_row *group = &board->rows.items[slice->group];
    size_t cell_bytes = board->spec.lanes / 8,
           start = slice->line * EPCA_LINE_BYTES - group->cell * cell_bytes;
    size_t member = start / cell_bytes, skipped = start % cell_bytes,
           size = slice->line_count * EPCA_LINE_BYTES;
    const uint32_t *sources = board->sources + board->first_sources[slice->group] +
                              label / board->plane_count * group->length + member;
    uint8_t *plane = epca_board_plane(board, label % board->plane_count);
    if (skipped + size <= cell_bytes) return plane + *sources * cell_bytes + skipped;
    if (cell_bytes > EPCA_LINE_BYTES) {
        for (size_t done = 0, at = skipped; done < size;
             done += EPCA_LINE_BYTES, at += EPCA_LINE_BYTES)
            memcpy(strip + done, plane + sources[at / cell_bytes] * cell_bytes + at % cell_bytes,
                   EPCA_LINE_BYTES);
        return strip;
    }
    size_t count = EPCA_MIN(size / cell_bytes, group->length - member);
    switch (cell_bytes) { /* constant sizes become single moves */
    case 1: gather(strip, plane, sources, count, 1); break;
    case 2: gather(strip, plane, sources, count, 2); break;
    case 4: gather(strip, plane, sources, count, 4); break;
    case 8: gather(strip, plane, sources, count, 8); break;
    case 16: gather(strip, plane, sources, count, 16); break;
    case 32: gather(strip, plane, sources, count, 32); break;
    default: gather(strip, plane, sources, count, EPCA_LINE_BYTES);
    }
    return strip;
}

/* Planes that a program writes. */
typedef struct {
    uint8_t *first;
    size_t stride;
} target;

static void run_into(const epca_program *program, const epca_slice *slice, epca_worker *worker,
                     target to) {
    uint8_t **slots = epca_worker_slots(worker, program);
    for (size_t i = 0; i < program->output_count; i++)
        slots[program->inputs.count + i] = to.first + i * to.stride + slice->line * EPCA_LINE_BYTES;
    worker->kernel->run(program, slots, slice->line_count);
}

static epca_planes kept_throw(const epca_board *board, const epca_slice *slice) {
    return (epca_planes){board->throws + slice->line * EPCA_LINE_BYTES, board->plane_bytes,
                         slice->line_count};
}

static void read_inputs(const epca_board *board, const epca_slice *slice, epca_worker *worker,
                        const epca_planes *throw) {
    const epca_program *program = epca_board_update(board, slice->kind);
    size_t throw_planes = epca_die_plane_count(epca_board_die(board, slice->kind));
    uint8_t **slots = epca_worker_slots(worker, program), *strip = worker->inputs;
    for (size_t i = 0; i < program->inputs.count; i++) {
        size_t label = program->inputs.items[i];
        if (label < throw_planes)
            slots[i] = throw->first + label * throw->stride;
        else if (board->places)
            slots[i] = read_listed(board, slice, label - throw_planes, strip);
        else
            slots[i] = epca_read_shifted(board->now, slice, board->reads[i], worker->kernel, strip);
        if (slots[i] == strip) strip += EPCA_STRIP_BYTES;
    }
}

/* Runs the question and the tables. Returns the merging, with its inputs in place. */
static const epca_program *consult_tables(const epca_board *board, const epca_slice *slice,
                                          epca_worker *worker, const epca_planes *throw) {
    const epca_query *query = &board->spec.system->kinds.items[slice->kind]
                                   .queries[board->spec.bound][board->spec.tracking];
    const epca_program *question = epca_board_update(board, slice->kind);
    uint8_t **slots = epca_worker_slots(worker, question);
    for (size_t i = 0; i < question->output_count; i++)
        slots[question->inputs.count + i] =
            worker->pad + (size_t)query->planes.items[i] * EPCA_STRIP_BYTES;
    worker->kernel->run(question, slots, slice->line_count);
    epca_look_up(board, slice, worker);
    size_t throw_planes = epca_die_plane_count(epca_board_die(board, slice->kind));
    slots = epca_worker_slots(worker, &query->merging);
    for (size_t i = 0; i < query->merging.inputs.count; i++) {
        size_t label = query->merging.inputs.items[i];
        slots[i] = label < throw_planes ? throw->first + label * throw->stride
                                        : worker->pad + (label - throw_planes) * EPCA_STRIP_BYTES;
    }
    return &query->merging;
}

/* Writes the board's next planes. */
static void run_slice(const epca_board *board, const epca_slice *slice, epca_worker *worker,
                      const epca_planes *throw) {
    read_inputs(board, slice, worker, throw);
    const epca_program *program =
        epca_is_looked_up(&board->spec.system->kinds.items[slice->kind], board->spec.bound)
            ? consult_tables(board, slice, worker, throw)
            : epca_board_update(board, slice->kind);
    size_t first_plane = board->plane_count - program->output_count;
    run_into(program, slice, worker,
             (target){board->next + first_plane * board->plane_bytes, board->plane_bytes});
}

void epca_throw_slice(const epca_board *board, size_t index, epca_worker *worker) {
    const epca_slice *slice = &board->slices.items[index];
    epca_worker_throw_into(worker, epca_board_die_number(board, slice->kind),
                           kept_throw(board, slice));
}

void epca_update_slice(const epca_board *board, size_t index, epca_worker *worker) {
    const epca_slice *slice = &board->slices.items[index];
    if (slice->kind == EPCA_RECKONED) {
        epca_reckon_slice(board, board, slice, worker);
        return;
    }
    epca_planes throw = board->throws
                            ? kept_throw(board, slice)
                            : epca_worker_throw(worker, epca_board_die_number(board, slice->kind),
                                                epca_thrown_bytes(board, slice));
    run_slice(board, slice, worker, &throw);
}

void epca_commit_slice(const epca_board *board, size_t index, epca_worker *worker) {
    enum { MASK, DRAFT, PRESENT, WHERE_MASKED = 0xca };
    epca_gate choice = {WHERE_MASKED, {MASK, DRAFT, PRESENT}, PRESENT};
    const epca_program program = {.gates = {&choice, 1, 1}};
    const epca_slice *slice = &board->slices.items[index];
    size_t start = slice->line * EPCA_LINE_BYTES;
    for (size_t at = start; at < board->plane_count * board->plane_bytes;
         at += board->plane_bytes) {
        if (board->masks)
            worker->kernel->run(&program,
                                (uint8_t *[]){epca_board_mask(board, board->turn) + start,
                                              board->next + at, board->now + at},
                                slice->line_count);
        else
            memcpy(board->now + at, board->next + at, slice->line_count * EPCA_LINE_BYTES);
    }
}

void epca_update_blocks(const epca_board *board, size_t index, epca_worker *worker) {
    const epca_slice *slice = &board->slices.items[index];
    const epca_program *program = epca_board_block_update(board);
    uint8_t **slots = epca_worker_slots(worker, program), *strip = worker->inputs;
    for (size_t i = 0; i < program->inputs.count; i++) {
        size_t plane = program->inputs.items[i] % epca_first_trajectory_plane(board->format);
        uint8_t *planes = plane < epca_first_map_plane(board->format) ? board->next : board->now;
        slots[i] = epca_read_shifted(planes, slice, board->block_reads[i], worker->kernel, strip);
        if (slots[i] == strip) strip += EPCA_STRIP_BYTES;
    }
    run_into(program, slice, worker, (target){board->now, board->plane_bytes});
}

void epca_update_members(const epca_board *host, size_t index, epca_worker *worker) {
    const epca_board *members = host->members;
    const epca_slice *slice = &members->slices.items[index];
    if (slice->kind == EPCA_RECKONED) {
        epca_reckon_slice(members, host, slice, worker);
        return;
    }
    const epca_die *die = &host->spec.system->kinds.items[slice->kind].die;
    epca_members_copy_throws(host, slice, epca_die_plane_count(die), worker->throw);
    run_slice(members, slice, worker,
              &(epca_planes){worker->throw, EPCA_STRIP_BYTES, slice->line_count});
}

/* For a kind that reads nothing. */
static void draw_lines(const epca_board *board, epca_worker *worker, uint32_t kind,
                       epca_planes to) {
    const epca_program *program =
        &worker->system->kinds.items[kind].updates[board->spec.bound][board->spec.tracking];
    for (size_t line = 0; line < to.line_count; line += EPCA_SLICE_LINES) {
        epca_slice slice = {line, EPCA_MIN(to.line_count - line, (size_t)EPCA_SLICE_LINES),
                            .kind = kind};
        epca_planes throw =
            epca_worker_throw(worker, epca_die_number(worker->system, kind, board->spec.bound),
                              slice.line_count * EPCA_LINE_BYTES);
        uint8_t **slots = epca_worker_slots(worker, program);
        for (size_t i = 0; i < program->inputs.count; i++)
            slots[i] = throw.first + program->inputs.items[i] * throw.stride;
        run_into(program, &slice, worker, (target){to.first, to.stride});
    }
}

void epca_draw_cells(epca_board *board, epca_worker *worker) {
    draw_lines(board, worker, 0,
               (epca_planes){board->now, board->plane_bytes, board->plane_bytes / EPCA_LINE_BYTES});
}

void epca_draw_boundary(epca_board *board, epca_worker *worker) {
    size_t lines = board->boundary_lines;
    if (lines == 0) return;
    draw_lines(board, worker, EPCA_BOUNDARY_KIND,
               (epca_planes){board->boundary_planes, lines * EPCA_LINE_BYTES, lines});
}
