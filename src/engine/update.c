#include "engine/update.h"

#include "engine/members.h"

static inline void gather(uint8_t *to, const uint8_t *plane, const size_t *places,
                          const epca_point *sites, size_t site_stride, size_t count,
                          size_t cell_bytes, size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size,
               plane + places[sites[i * site_stride].at[EPCA_LAST_AXIS]] * cell_bytes, size);
}

/* A listed cell's input is collected member by member. */
static uint8_t *read_listed(const epca_board *board, const epca_slice *slice, size_t label,
                            uint8_t *strip) {
    const epca_kind *kind = &board->spec.system->kinds.items[slice->kind];
    size_t input_count = epca_coupling_input_count(&kind->coupling),
           cell_bytes = board->spec.lanes / 8;
    size_t start = slice->line * EPCA_LINE_BYTES - board->rows.items[slice->kind].cell * cell_bytes;
    size_t member = start / cell_bytes, skipped = start % cell_bytes,
           size = slice->line_count * EPCA_LINE_BYTES;
    const epca_point *sites = &kind->sites.items[member * input_count + label / board->plane_count];
    uint8_t *plane = epca_board_plane(board, label % board->plane_count);
    if (skipped + size <= cell_bytes)
        return plane + board->places[sites->at[EPCA_LAST_AXIS]] * cell_bytes + skipped;
    if (cell_bytes > EPCA_LINE_BYTES) {
        for (size_t done = 0, at = skipped; done < size;
             done += EPCA_LINE_BYTES, at += EPCA_LINE_BYTES)
            gather(strip + done, plane + at % cell_bytes, board->places,
                   sites + at / cell_bytes * input_count, 0, 1, cell_bytes, EPCA_LINE_BYTES);
        return strip;
    }
    size_t count = EPCA_MIN(size / cell_bytes, kind->members.count - member);
    switch (cell_bytes) { /* constant sizes become single moves */
    case 1: gather(strip, plane, board->places, sites, input_count, count, 1, 1); break;
    case 2: gather(strip, plane, board->places, sites, input_count, count, 2, 2); break;
    case 4: gather(strip, plane, board->places, sites, input_count, count, 4, 4); break;
    case 8: gather(strip, plane, board->places, sites, input_count, count, 8, 8); break;
    default: gather(strip, plane, board->places, sites, input_count, count, cell_bytes, cell_bytes);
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

/* Applies the throw that the worker holds. */
static void run_slice(const epca_board *board, const epca_slice *slice, epca_worker *worker,
                      target to) {
    const epca_program *program = epca_board_update(board, slice->kind);
    size_t throw_planes = epca_die_plane_count(&board->spec.system->kinds.items[slice->kind].die);
    uint8_t **slots = epca_worker_slots(worker, program), *strip = worker->inputs;
    for (size_t i = 0; i < program->inputs.count; i++) {
        size_t label = program->inputs.items[i];
        if (label < throw_planes)
            slots[i] = &worker->throw [label * EPCA_STRIP_BYTES];
        else if (board->places)
            slots[i] = read_listed(board, slice, label - throw_planes, strip);
        else
            slots[i] = epca_read_shifted(board->now, slice, board->reads[i], worker->kernel, strip);
        if (slots[i] == strip) strip += EPCA_STRIP_BYTES;
    }
    to.first += (board->plane_count - program->output_count) * to.stride;
    run_into(program, slice, worker, to);
}

void epca_update_slice(const epca_board *board, size_t index, epca_worker *worker) {
    const epca_slice *slice = &board->slices.items[index];
    epca_worker_throw(worker, slice->kind, slice->line_count);
    run_slice(board, slice, worker, (target){board->next, board->plane_bytes});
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
    const epca_die *die = &host->spec.system->kinds.items[slice->kind].die;
    epca_members_copy_throws(host, slice, epca_die_plane_count(die), worker->throw);
    run_slice(members, slice, worker, (target){members->next, members->plane_bytes});
}

static void wrap_planes(epca_board *board, size_t first, size_t end) {
    const epca_system *system = board->spec.system;
    if (system->shape != EPCA_ON_TORUS || board->spec.cone) return;
    size_t unit = board->spec.lanes, total = (size_t)epca_bounds_volume(&board->frame) * unit;
    for (int axis = EPCA_LAST_AXIS; axis >= EPCA_MAX_DIMENSION - system->dimension; axis--) {
        size_t before = (size_t)(system->cells.low.at[axis] - board->frame.low.at[axis]) * unit;
        size_t after = (size_t)(board->frame.high.at[axis] - system->cells.high.at[axis]) * unit;
        size_t period = (size_t)epca_bounds_side(&system->cells, axis) * unit;
        unit = before + period + after;
        for (size_t plane = first; plane < end; plane++) {
            uint8_t *bits = epca_board_plane(board, plane);
            epca_copy_strided(bits, 0, period, before, unit, total / unit);
            epca_copy_strided(bits, before + period, before, after, unit, total / unit);
        }
    }
}

void epca_wrap_torus(epca_board *board) {
    wrap_planes(board, 0, board->plane_count);
}

/* For a kind that reads nothing. */
static void draw_lines(const epca_board *board, epca_worker *worker, size_t kind, epca_planes to) {
    const epca_program *program =
        &worker->system->kinds.items[kind].updates[board->spec.bound][board->spec.tracking];
    for (size_t line = 0; line < to.line_count; line += EPCA_SLICE_LINES) {
        epca_slice slice = {line, EPCA_MIN(to.line_count - line, (size_t)EPCA_SLICE_LINES), kind};
        epca_worker_throw(worker, kind, slice.line_count);
        uint8_t **slots = epca_worker_slots(worker, program);
        for (size_t i = 0; i < program->inputs.count; i++)
            slots[i] = &worker->throw [(size_t)program->inputs.items[i] * EPCA_STRIP_BYTES];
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

void epca_fill_margins(epca_board *board, size_t first, size_t end) {
    size_t plane_bytes = board->boundary_lines * EPCA_LINE_BYTES, lanes = board->spec.lanes;
    wrap_planes(board, first, end);
    for (size_t i = 0, drawn = 0; i < board->boundary.count; i++) {
        const epca_row *row = &board->boundary.items[i];
        for (size_t plane = first; plane < end; plane++)
            epca_copy_bits(epca_board_plane(board, plane), row->cell * lanes,
                           board->boundary_planes + plane * plane_bytes, drawn,
                           row->length * lanes);
        drawn += row->length * lanes;
    }
}
