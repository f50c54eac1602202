#include "engine/board.h"

#include "engine/margins.h"
#include "engine/slicing.h"

/* Around a plane, for the neighbours of cells that only pad a line. */
enum { GUARD_LINES = 2 };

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
    const epca_system *system = spec->system;
    if (system->shape != EPCA_ON_LIST && epca_turn_count(system) > 1)
        planes += (double)(epca_turn_count(system) +
                           epca_die_plane_count(epca_die_at(
                               system, epca_die_number(system, EPCA_INNER_KIND, spec->bound)))) /
                  2;
    return 2 * planes * cells * (double)spec->lanes / 8 +
           rows * (sizeof(epca_row) + sizeof(epca_slice)) +
           (double)system->list.sources.count * sizeof(uint32_t);
}

/* ---- Rows, which are reserved in advance ---- */

static void find_rows(epca_board *self, uint64_t extra_turns) {
    const epca_cone *cone = self->spec.cone;
    uint64_t turns = cone ? self->spec.depth * cone->turn_count + extra_turns : 0;
    epca_bounds bounds = cone ? epca_bounds_grow(&cone->apex, &cone->reach, (int64_t)turns)
                              : self->spec.system->cells;
    epca_run run = {bounds.low, (size_t)epca_bounds_side(&bounds, EPCA_LAST_AXIS)};
    int64_t *at = run.start.at;
    self->rows.count = 0;
    for (; at[0] <= bounds.high.at[0]; at[0]++) {
        for (at[1] = bounds.low.at[1]; at[1] <= bounds.high.at[1]; at[1]++) {
            epca_run kept = cone ? epca_cone_trim(cone, turns, run) : run;
            if (kept.length > 0)
                self->rows.items[self->rows.count++] = (epca_row){
                    kept.start, epca_bounds_index(&self->frame, kept.start), kept.length};
        }
    }
    epca_slice_rows(self);
}

void epca_board_shrink(epca_board *self, uint64_t steps) {
    epca_bounds drift = {self->spec.cone->drift, self->spec.cone->drift};
    self->frame = epca_bounds_grow(&self->frame, &drift, -(int64_t)steps);
    self->spec.depth -= steps;
    find_rows(self, 0);
}

void epca_board_begin_turn(epca_board *self, size_t turn) {
    self->turn = turn;
    if (self->spec.cone && self->masks) find_rows(self, self->spec.cone->turn_count - 1 - turn);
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
    return EPCA_RESERVE(&self->rows, rows) &&
           EPCA_RESERVE(&self->slices, rows + lines / EPCA_SLICE_LINES);
}

/* From a cell to a plane of the cell at this offset a step before, in bits. */
static ptrdiff_t distance_to(const epca_board *self, epca_point offset, size_t plane) {
    ptrdiff_t cells = 0;
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        cells = cells * epca_bounds_side(&self->frame, axis) + offset.at[axis] -
                (self->spec.cone ? self->spec.cone->drift.at[axis] : 0);
    return cells * (ptrdiff_t)self->spec.lanes + (ptrdiff_t)(8 * plane * self->plane_bytes);
}

static bool find_reads(epca_board *self) {
    const epca_kind *kind = &self->spec.system->kinds.items[EPCA_INNER_KIND];
    const epca_words *labels = &epca_board_update(self, EPCA_INNER_KIND)->inputs;
    size_t first_label = epca_die_plane_count(epca_board_die(self, EPCA_INNER_KIND));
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
    self->boundary_lines = epca_lines_for(self, total);
    self->boundary_planes = epca_allocate_lines(self->plane_count * self->boundary_lines);
    return self->boundary_planes;
}

static bool init_lattice(epca_board *self) {
    size_t cells = (size_t)epca_bounds_volume(&self->frame);
    size_t lines = epca_lines_for(self, cells + self->format->block_length - 1);
    if (!allocate_planes(self, lines, epca_bounds_row_count(&self->frame))) return false;
    find_rows(self, 0);
    if (epca_turn_count(self->spec.system) > 1 && !epca_slice_turns(self)) return false;
    bool has_boundary = !self->spec.cone && self->spec.system->shape == EPCA_ON_BOX;
    return find_reads(self) && find_block_reads(self) &&
           (!has_boundary || find_boundary(self, cells));
}

static void place_sources(epca_board *self, const epca_group *group, size_t first,
                          size_t input_count) {
    for (size_t i = 0; i < group->count; i++) {
        const uint32_t *sources = epca_sources_of(self->spec.system, group->members[i]);
        for (size_t input = 0; input < input_count; input++)
            self->sources[first + input * group->count + i] = self->places[sources[input]];
    }
}

static bool init_list(epca_board *self) {
    const epca_system *system = self->spec.system;
    const epca_group *groups = system->list.groups.items;
    size_t group_count = system->list.groups.count, lines = 0;
    for (size_t i = 0; i < group_count; i++) lines += epca_lines_for(self, groups[i].count);
    self->places = EPCA_NEW(uint32_t, (size_t)epca_bounds_volume(&system->cells));
    self->sources = EPCA_NEW(uint32_t, system->list.sources.count);
    self->first_sources = EPCA_NEW(size_t, group_count + 1);
    if (!self->places || !self->sources || !self->first_sources ||
        !allocate_planes(self, lines, group_count))
        return false;
    for (size_t i = 0, line = 0; i < group_count; line += epca_lines_for(self, groups[i++].count)) {
        size_t first = line * EPCA_LINE_BITS / self->spec.lanes;
        for (size_t j = 0; j < groups[i].count; j++)
            self->places[groups[i].members[j]] = (uint32_t)(first + j);
        self->rows.items[self->rows.count++] = (epca_row){.cell = first, .length = groups[i].count};
    }
    for (size_t i = 0; i < group_count; i++) {
        size_t input_count =
            groups[i].kind == EPCA_RECKONED
                ? 0
                : epca_coupling_input_count(&system->kinds.items[groups[i].kind].coupling);
        place_sources(self, &groups[i], self->first_sources[i], input_count);
        self->first_sources[i + 1] = self->first_sources[i] + input_count * groups[i].count;
    }
    if (self->spec.bound == EPCA_OF_CONFIGURATIONS && system->list.reckoned_count > 0) {
        self->uniforms = EPCA_NEW(uint32_t, 8 * self->plane_bytes * (system->state_count - 1));
        if (!self->uniforms) return false;
    }
    return epca_slice_groups(self);
}

static epca_status init_in_frame(epca_board *self, const epca_board_spec *spec, epca_bounds frame,
                                 epca_error *error) {
    const epca_format *format = &spec->system->formats[spec->bound];
    *self = (epca_board){.spec = *spec,
                         .format = format,
                         .frame = frame,
                         .plane_count = epca_plane_count(format, spec->tracking)};
    bool made = spec->system->shape == EPCA_ON_LIST ? init_list(self) : init_lattice(self);
    if (!made) return EPCA_NO_MEMORY(error);
    epca_board_forget(self);
    return EPCA_OK;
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
                            .lanes = lanes,
                            .tracking = EPCA_WITH_TRAJECTORY,
                            .bound = EPCA_OF_MEMBERS};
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
    free(self->sources);
    free(self->first_sources);
    free(self->turns);
    free(self->masks);
    free(self->throws);
    free(self->uniforms);
    free(self->boundary.items);
    free(self->boundary_planes);
    *self = (epca_board){0};
}

void epca_board_forget(epca_board *self) {
    memset(self->now, 0xff, epca_first_map_plane(self->format) * self->plane_bytes);
    /* A bound that takes the pins as given holds only a trajectory that has them too. */
    if (self->spec.system->pins.count > 0) epca_pin_and_wrap(self);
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
            epca_run part = epca_run_wrap(&system->cells, *run);
            row = (epca_row){part.start, .length = part.length};
        }
        row.cell = epca_bounds_index(&self->frame, row.start);
    }
    run->start.at[EPCA_LAST_AXIS] += (int64_t)row.length;
    run->length -= row.length;
    return row;
}
