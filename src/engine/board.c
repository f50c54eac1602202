#include "engine/board.h"

/* Work is counted in gates times lines, with allowances for the rest. */
enum {
    SLICE_OVERHEAD_LINES = 4,
    WORK_PER_THROW_PLANE = 10,
    WORK_PER_ROW = 20,
    WORK_PER_STEP = 100,
    BRIDGED_LINES = 2, /* a gap this short costs less than a new slice */
    GUARD_LINES = 2    /* around a plane, for the neighbours of cells that only pad a line */
};

size_t epca_lanes_for(const epca_system *system, size_t samples) {
    size_t lanes = (size_t)1 << epca_digits_for(EPCA_MIN(samples, (size_t)EPCA_MAX_LANES));
    return lanes == 1 ? epca_least_lanes(system) : EPCA_MAX(lanes, 8);
}

static epca_bounds frame_of(const epca_board_spec *spec) {
    const epca_system *system = spec->system;
    if (spec->cone) return epca_cone_bounds(spec->cone, spec->depth);
    epca_bounds frame = system->padded;
    epca_point last_block_end = system->cells.high;
    last_block_end.at[EPCA_LAST_AXIS] += (int64_t)system->formats[spec->bound].block_length - 1;
    if (system->shape == EPCA_ON_TORUS) epca_bounds_include(&frame, last_block_end);
    return frame;
}

double epca_board_bytes(const epca_board_spec *spec) {
    epca_bounds frame = frame_of(spec);
    double cells = epca_bounds_volume(&frame),
           rows = cells / (double)epca_bounds_side(&frame, EPCA_LAST_AXIS);
    double planes = (double)epca_plane_count(&spec->system->formats[spec->bound], spec->tracking);
    return 2 * planes * cells * (double)spec->lanes / 8 +
           rows * (sizeof(epca_row) + sizeof(epca_slice));
}

/* ---- Rows and slices. Both arrays are reserved in advance. ---- */

static size_t lines_for(const epca_board *self, size_t cells) {
    return epca_divide_up(cells * self->spec.lanes, EPCA_LINE_BITS);
}

static size_t work_of(const epca_program *program) {
    return program->gates.count + program->inputs.count / 2;
}

static void add_slices(epca_board *self, size_t line, size_t end, size_t kind) {
    const epca_kind *cells = &self->spec.system->kinds.items[kind];
    size_t cost = work_of(epca_board_update(self, kind)) + work_of(epca_board_block_update(self)) +
                  WORK_PER_THROW_PLANE * epca_die_plane_count(&cells->die);
    if (cells->die.level_count > 0) cost += cells->die.levels[0].program.gates.count;
    size_t count = epca_divide_up(end - line, EPCA_SLICE_LINES);
    if (count == 0) return;
    self->line_count += end - line;
    self->step_work += (double)((end - line + count * SLICE_OVERHEAD_LINES) * cost);
    size_t shortest = (end - line) / count, longer = (end - line) % count;
    for (size_t i = 0; i < count; i++) {
        size_t line_count = shortest + (i < longer);
        self->slices.items[self->slices.count++] = (epca_slice){line, line_count, kind};
        line += line_count;
    }
}

static void slice_rows(epca_board *self) {
    self->slices.count = self->line_count = 0;
    self->step_work = WORK_PER_STEP + WORK_PER_ROW * (double)self->rows.count;
    size_t start = 0, end = 0;
    for (size_t i = 0; i < self->rows.count; i++) {
        const epca_row *row = &self->rows.items[i];
        size_t first = row->cell * self->spec.lanes / EPCA_LINE_BITS;
        if (i == 0 || first > end + BRIDGED_LINES) {
            if (i > 0) add_slices(self, start, end, EPCA_INNER_KIND);
            start = first;
        }
        end = lines_for(self, row->cell + row->length);
    }
    add_slices(self, start, end, EPCA_INNER_KIND);
}

static void find_rows(epca_board *self) {
    const epca_cone *cone = self->spec.cone;
    epca_bounds bounds = cone ? epca_cone_bounds(cone, self->spec.depth) : self->spec.system->cells;
    epca_run run = {bounds.low, (size_t)epca_bounds_side(&bounds, EPCA_LAST_AXIS)};
    int64_t *at = run.start.at;
    self->rows.count = 0;
    for (; at[0] <= bounds.high.at[0]; at[0]++) {
        for (at[1] = bounds.low.at[1]; at[1] <= bounds.high.at[1]; at[1]++) {
            epca_run kept = cone ? epca_cone_trim(cone, self->spec.depth, run) : run;
            if (kept.length > 0)
                self->rows.items[self->rows.count++] = (epca_row){
                    kept.start, epca_bounds_index(&self->frame, kept.start), kept.length};
        }
    }
    slice_rows(self);
}

void epca_board_shrink(epca_board *self, uint64_t steps) {
    epca_bounds drift = {self->spec.cone->reach.low, self->spec.cone->reach.low};
    self->frame = epca_bounds_grow(&self->frame, &drift, -(int64_t)steps);
    self->spec.depth -= steps;
    find_rows(self);
}

/* ---- Setting up ---- */

static bool allocate_planes(epca_board *self, size_t lines, size_t rows) {
    /* An odd length keeps the planes from competing for the same sets of the cache. */
    size_t plane_lines = (lines + GUARD_LINES) | 1;
    self->plane_bytes = plane_lines * EPCA_LINE_BYTES;
    self->memory = epca_allocate_lines(GUARD_LINES + 2 * self->plane_count * plane_lines);
    if (!self->memory) return false;
    self->now = self->memory + (size_t)GUARD_LINES * EPCA_LINE_BYTES;
    self->next = self->now + self->plane_count * self->plane_bytes;
    /* Off a torus, the last blocks reach cells that no step writes. Those need some valid map, and
     * any will do, since no cell of the board depends on them. */
    size_t start = epca_first_map_plane(self->format) * self->plane_bytes;
    memset(self->now + start, 0, self->plane_count * self->plane_bytes - start);
    memset(self->next + start, 0, self->format->map_count * self->plane_bytes);
    epca_board_forget(self);
    return EPCA_RESERVE(&self->rows, rows) &&
           EPCA_RESERVE(&self->slices, rows + lines / EPCA_SLICE_LINES);
}

/* From a cell to a plane of the cell at this offset a step before, in bits. */
static ptrdiff_t distance_to(const epca_board *self, epca_point offset, size_t plane) {
    ptrdiff_t cells = 0;
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        cells = cells * epca_bounds_side(&self->frame, axis) + offset.at[axis] -
                (self->spec.cone ? self->spec.cone->reach.low.at[axis] : 0);
    return cells * (ptrdiff_t)self->spec.lanes + (ptrdiff_t)(8 * plane * self->plane_bytes);
}

static bool find_reads(epca_board *self) {
    const epca_kind *kind = &self->spec.system->kinds.items[EPCA_INNER_KIND];
    const epca_words *labels = &epca_board_update(self, EPCA_INNER_KIND)->inputs;
    size_t first_label = epca_die_plane_count(&kind->die);
    self->reads = EPCA_NEW(ptrdiff_t, labels->count);
    for (size_t i = 0; self->reads && i < labels->count; i++) {
        if (labels->items[i] < first_label) continue;
        size_t label = labels->items[i] - first_label;
        self->reads[i] = distance_to(self, kind->sites.items[label / self->plane_count],
                                     label % self->plane_count);
    }
    return self->reads;
}

static bool find_block_reads(epca_board *self) {
    const epca_words *labels = &epca_board_block_update(self)->inputs;
    size_t planes = epca_first_trajectory_plane(self->format);
    self->block_reads = EPCA_NEW(ptrdiff_t, labels->count);
    for (size_t i = 0; self->block_reads && i < labels->count; i++) {
        size_t place = labels->items[i] / planes, plane = labels->items[i] % planes;
        epca_point offset = self->spec.system->reach.low;
        offset.at[EPCA_LAST_AXIS] += (int64_t)place;
        self->block_reads[i] =
            plane < epca_first_map_plane(self->format)
                ? distance_to(self, offset, plane)
                : (ptrdiff_t)(place * self->spec.lanes + 8 * plane * self->plane_bytes);
    }
    return self->block_reads;
}

/* The boundary is whatever the frame holds between the rows. */
static bool find_boundary(epca_board *self, size_t frame_cells) {
    size_t start = 0, total = 0;
    for (size_t i = 0; i <= self->rows.count; i++) {
        size_t end = i < self->rows.count ? self->rows.items[i].cell : frame_cells;
        if (end > start &&
            !EPCA_PUSH(&self->boundary, (epca_row){.cell = start, .length = end - start}))
            return false;
        total += end - start;
        if (i < self->rows.count) start = end + self->rows.items[i].length;
    }
    self->boundary_lines = lines_for(self, total);
    self->boundary_planes = epca_allocate_lines(self->plane_count * self->boundary_lines);
    return self->boundary_planes;
}

static bool init_lattice(epca_board *self) {
    size_t cells = (size_t)epca_bounds_volume(&self->frame);
    size_t lines = lines_for(self, cells + self->format->block_length - 1);
    if (!allocate_planes(self, lines, epca_bounds_row_count(&self->frame))) return false;
    find_rows(self);
    bool has_boundary = !self->spec.cone && self->spec.system->shape == EPCA_ON_BOX;
    return find_reads(self) && find_block_reads(self) &&
           (!has_boundary || find_boundary(self, cells));
}

static bool init_list(epca_board *self) {
    const epca_system *system = self->spec.system;
    size_t lanes = self->spec.lanes, lines = 0;
    for (size_t kind = 0; kind < system->kinds.count; kind++)
        lines += lines_for(self, system->kinds.items[kind].members.count);
    self->places = EPCA_NEW(size_t, (size_t)epca_bounds_volume(&system->cells));
    if (!self->places || !allocate_planes(self, lines, system->kinds.count)) return false;
    self->step_work = WORK_PER_STEP;
    for (size_t kind = 0, line = 0; kind < system->kinds.count; kind++) {
        const epca_words *members = &system->kinds.items[kind].members;
        size_t first = line * EPCA_LINE_BITS / lanes, end = line + lines_for(self, members->count);
        for (size_t i = 0; i < members->count; i++) self->places[members->items[i]] = first + i;
        self->rows.items[self->rows.count++] = (epca_row){.cell = first, .length = members->count};
        add_slices(self, line, end, kind);
        self->step_work +=
            (double)system->kinds.items[kind].sites.count * (double)self->plane_count;
        line = end;
    }
    return true;
}

static epca_status init_in_frame(epca_board *self, const epca_board_spec *spec, epca_bounds frame,
                                 epca_error *error) {
    const epca_format *format = &spec->system->formats[spec->bound];
    *self = (epca_board){.spec = *spec,
                         .format = format,
                         .frame = frame,
                         .plane_count = epca_plane_count(format, spec->tracking)};
    bool made = spec->system->shape == EPCA_ON_LIST ? init_list(self) : init_lattice(self);
    return made ? EPCA_OK : EPCA_NO_MEMORY(error);
}

epca_status epca_board_init(epca_board *self, const epca_board_spec *spec, epca_error *error) {
    return init_in_frame(self, spec, frame_of(spec), error);
}

static void drop_members(epca_board *self) {
    if (self->members) epca_board_free(self->members);
    free(self->members);
    self->members = NULL;
}

epca_status epca_board_add_members(epca_board *self, size_t count, epca_error *error) {
    /* A cell takes whole lines, or a power of two of the words of one. */
    size_t lanes = EPCA_MAX(count * self->spec.lanes, 64);
    lanes = lanes < EPCA_LINE_BITS ? (size_t)1 << epca_digits_for(lanes)
                                   : epca_round_up(lanes, EPCA_LINE_BITS);
    uint64_t age = self->members ? self->members->age : 0;
    drop_members(self);
    self->members = EPCA_NEW(epca_board, 1);
    if (!self->members) return EPCA_NO_MEMORY(error);
    epca_board_spec spec = {.system = self->spec.system,
                            .cone = self->spec.cone,
                            .depth = self->spec.depth,
                            .lanes = lanes};
    epca_status status = init_in_frame(self->members, &spec, self->frame, error);
    self->members->age = age;
    return status;
}

void epca_board_free(epca_board *self) {
    drop_members(self);
    free(self->memory);
    free(self->rows.items);
    free(self->slices.items);
    free(self->reads);
    free(self->block_reads);
    free(self->places);
    free(self->boundary.items);
    free(self->boundary_planes);
    *self = (epca_board){0};
}

void epca_board_forget(epca_board *self) {
    memset(self->now, 0xff, epca_first_map_plane(self->format) * self->plane_bytes);
    self->age = 0;
    drop_members(self);
}

epca_row epca_board_take(const epca_board *self, epca_run *run) {
    const epca_system *system = self->spec.system;
    epca_row row = {.start = run->start, .length = run->length};
    if (system->shape == EPCA_ON_LIST) {
        row.cell = self->places[row.start.at[EPCA_LAST_AXIS]];
        row.length = 1;
    } else {
        if (system->shape == EPCA_ON_TORUS && !self->spec.cone) {
            row.start = epca_bounds_wrap(&system->cells, row.start);
            size_t room =
                (size_t)(system->cells.high.at[EPCA_LAST_AXIS] - row.start.at[EPCA_LAST_AXIS] + 1);
            row.length = EPCA_MIN(row.length, room);
        }
        row.cell = epca_bounds_index(&self->frame, row.start);
    }
    run->start.at[EPCA_LAST_AXIS] += (int64_t)row.length;
    run->length -= row.length;
    return row;
}
