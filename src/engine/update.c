#include "engine/update.h"

/* A lattice's input is the plane itself, unless it starts within a byte. */
static uint8_t *read_shifted(const epca_board *board, const epca_slice *slice, ptrdiff_t offset,
                             const epca_kernel *kernel, uint8_t *strip) {
    uint8_t *start = board->now + slice->line * EPCA_LINE_BYTES + (offset >> 3);
    if ((offset & 7) == 0) return start;
    kernel->shift(strip, start, offset & 7, slice->line_count);
    return strip;
}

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

static void run_slice(const epca_board *board, const epca_slice *slice, epca_worker *worker,
                      uint8_t *planes, size_t plane_bytes) {
    const epca_kind *kind = &board->spec.system->kinds.items[slice->kind];
    const epca_program *program = &kind->updates[board->spec.tracking];
    size_t throw_planes = epca_die_plane_count(&kind->die), input_count = program->inputs.count;
    epca_worker_throw(worker, slice->kind, slice->line_count);
    uint8_t **slots = epca_worker_slots(worker, program), *strip = worker->inputs;
    for (size_t i = 0; i < input_count; i++) {
        size_t label = program->inputs.items[i];
        if (label < throw_planes)
            slots[i] = worker->throw +label * EPCA_STRIP_BYTES;
        else if (board->places)
            slots[i] = read_listed(board, slice, label - throw_planes, strip);
        else
            slots[i] = read_shifted(board, slice, board->reads[i], worker->kernel, strip);
        if (slots[i] == strip) strip += EPCA_STRIP_BYTES;
    }
    for (size_t plane = 0; plane < board->plane_count; plane++)
        slots[input_count + plane] = planes + plane * plane_bytes + slice->line * EPCA_LINE_BYTES;
    worker->kernel->run(program, slots, slice->line_count);
}

void epca_update_slice(const epca_board *board, const epca_slice *slice, epca_worker *worker) {
    run_slice(board, slice, worker, board->next, board->plane_bytes);
}

void epca_wrap_torus(epca_board *board) {
    const epca_system *system = board->spec.system;
    if (system->shape != EPCA_ON_TORUS || board->spec.cone) return;
    size_t unit = board->spec.lanes, total = (size_t)epca_bounds_volume(&board->frame) * unit;
    for (int axis = EPCA_LAST_AXIS; axis >= EPCA_MAX_DIMENSION - system->dimension; axis--) {
        size_t before = (size_t)(system->cells.low.at[axis] - board->frame.low.at[axis]) * unit;
        size_t after = (size_t)(board->frame.high.at[axis] - system->cells.high.at[axis]) * unit;
        size_t period = (size_t)epca_bounds_side(&system->cells, axis) * unit;
        unit = before + period + after;
        for (size_t plane = 0; plane < board->plane_count; plane++) {
            uint8_t *bits = epca_board_plane(board, plane);
            epca_copy_strided(bits, 0, period, before, unit, total / unit);
            epca_copy_strided(bits, before + period, before, after, unit, total / unit);
        }
    }
}

void epca_draw_boundary(epca_board *board, epca_worker *worker) {
    size_t lines = board->boundary_lines, plane_bytes = lines * EPCA_LINE_BYTES,
           lanes = board->spec.lanes;
    for (size_t line = 0; line < lines; line += EPCA_SLICE_LINES) {
        epca_slice slice = {line, EPCA_MIN(lines - line, (size_t)EPCA_SLICE_LINES),
                            EPCA_BOUNDARY_KIND};
        run_slice(board, &slice, worker, board->boundary_planes, plane_bytes);
    }
    for (size_t i = 0, drawn = 0; i < board->boundary.count; i++) {
        const epca_row *row = &board->boundary.items[i];
        for (size_t plane = 0; plane < board->plane_count; plane++)
            epca_copy_bits(epca_board_plane(board, plane), row->cell * lanes,
                           board->boundary_planes + plane * plane_bytes, drawn,
                           row->length * lanes);
        drawn += row->length * lanes;
    }
}
