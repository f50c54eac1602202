/* Sorts a pattern's translates into sheets. */
#include "simulate/probe.h"

/* Past these, a table is quicker than circuits. */
enum { MOST_SHEETS = 32, MOST_LINKS = 1 << 10 };

/* A gap this short costs less than a new stretch. */
enum { BRIDGED_LINES = 8 };

typedef struct {
    epca_probe *probe;
    const epca_total *total;
    const epca_board *board;
    size_t coordinate_count;
    int64_t *key;
    epca_error *error;
} sorter;

/* Fills in the distances for the front of a run of translates, and returns their first cells. */
static epca_row take_alike(sorter *self, epca_run run) {
    const epca_total *total = self->total;
    epca_row first = {.length = run.length};
    /* A formula that reads no cell still needs a place for each translate. */
    if (total->readings.count == self->coordinate_count) return first;
    for (size_t i = self->coordinate_count; i < total->readings.count; i++) {
        epca_run cells = {epca_point_add(run.start, total->readings.items[i].cell), first.length};
        epca_row row = epca_board_take(self->board, &cells);
        if (i == self->coordinate_count) first.cell = row.cell;
        first.length = row.length;
        self->key[1 + i] = (int64_t)row.cell - (int64_t)first.cell;
    }
    return first;
}

static uint32_t root_at(const sorter *self, epca_point translate) {
    uint32_t position = 0;
    for (size_t i = 0; i < self->coordinate_count; i++) {
        uint32_t axis = self->total->readings.items[i].variable;
        position = self->total->links
                       .items[position + translate.at[axis] - self->total->translates.low.at[axis]];
    }
    return position;
}

static epca_status add_to_sheet(sorter *self, epca_row cells) {
    epca_probe *probe = self->probe;
    size_t key_size = (1 + self->total->readings.count) * sizeof *self->key;
    uint32_t index = epca_interner_add(&probe->keys, self->key, key_size);
    if (index == EPCA_NONE) return EPCA_NO_MEMORY(self->error);
    probe->is_usable = index < MOST_SHEETS;
    if (!probe->is_usable) return EPCA_OK;
    if (index == probe->sheets.count) {
        if (!EPCA_PUSH(&probe->sheets, (epca_sheet){.key = probe->keys.keys.items[index].bytes}))
            return EPCA_NO_MEMORY(self->error);
        probe->sheets.items[index].mask = EPCA_NEW(uint8_t, self->board->plane_bytes);
    }
    epca_sheet *sheet = &probe->sheets.items[index];
    if (!sheet->mask) return EPCA_NO_MEMORY(self->error);
    size_t lanes = self->board->spec.lanes;
    if (self->total->readings.count > self->coordinate_count)
        epca_fill_bits(sheet->mask, cells.cell * lanes, cells.length * lanes, true);
    sheet->translate_count += cells.length;
    return EPCA_OK;
}

static epca_status sort_row(sorter *self, epca_run run) {
    bool varies =
        self->coordinate_count > 0 &&
        self->total->readings.items[self->coordinate_count - 1].variable == EPCA_LAST_AXIS;
    while (run.length > 0) {
        epca_row alike = take_alike(self, run);
        run.length -= alike.length;
        for (size_t count = varies ? 1 : alike.length; alike.length > 0; alike.length -= count) {
            self->key[0] = root_at(self, run.start);
            EPCA_TRY(add_to_sheet(self, (epca_row){.cell = alike.cell, .length = count}));
            if (!self->probe->is_usable) return EPCA_OK;
            alike.cell += count;
            run.start.at[EPCA_LAST_AXIS] += (int64_t)count;
        }
    }
    return EPCA_OK;
}

/* Where a cell takes several lines, a stretch holds whole cells. */
static bool find_stretches(epca_probe *self, size_t sheet, const epca_board *board) {
    static const uint8_t EMPTY[EPCA_LINE_BYTES];
    size_t unit = epca_divide_up(board->spec.lanes, EPCA_LINE_BITS);
    epca_stretch *open = NULL;
    for (size_t line = 0; line < board->plane_bytes / EPCA_LINE_BYTES; line += unit) {
        if (!memcmp(self->sheets.items[sheet].mask + line * EPCA_LINE_BYTES, EMPTY, sizeof EMPTY))
            continue;
        if (!open || line > open->line + open->line_count + BRIDGED_LINES ||
            line + unit > open->line + EPCA_STRETCH_LINES) {
            if (!EPCA_PUSH(&self->stretches, (epca_stretch){sheet, line, 0})) return false;
            open = &self->stretches.items[self->stretches.count - 1];
        }
        open->line_count = line + unit - open->line;
        self->line_count += unit;
    }
    return true;
}

static epca_status make_sheets(sorter *self) {
    epca_probe *probe = self->probe;
    const epca_bounds *translates = &self->total->translates;
    for (size_t row = 0; probe->is_usable && row < epca_bounds_row_count(translates); row++)
        EPCA_TRY(sort_row(self, (epca_run){epca_bounds_row_start(translates, row),
                                           (size_t)epca_bounds_side(translates, EPCA_LAST_AXIS)}));
    for (size_t i = 0; probe->is_usable && i < probe->sheets.count; i++) {
        epca_sheet *sheet = &probe->sheets.items[i];
        EPCA_TRY(epca_gauge_init(&sheet->gauge, self->total, (uint32_t)sheet->key[0], self->board,
                                 self->error));
        const epca_program *program = &sheet->gauge.program;
        probe->slot_count = EPCA_MAX(probe->slot_count, epca_program_slot_count(program));
        probe->output_count = EPCA_MAX(probe->output_count, program->output_count);
        if (program->output_count > 0 && !find_stretches(probe, i, self->board))
            return EPCA_NO_MEMORY(self->error);
    }
    return EPCA_OK;
}

epca_status epca_probe_init(epca_probe *self, const epca_total *total, const epca_board *board,
                            epca_error *error) {
    size_t coordinate_count = epca_count_coordinates(total), cell_links = total->links.count;
    /* The coordinates' own links cost no gates. */
    for (size_t i = 0, position = 0; i < coordinate_count; i++) {
        position = total->links.items[position];
        cell_links = i + 1 < total->readings.count ? total->links.count - position : 0;
    }
    *self = (epca_probe){.is_usable = !total->is_translated || cell_links <= MOST_LINKS,
                         .frame = board->frame};
    sorter sorting = {
        self, total, board, coordinate_count, EPCA_NEW(int64_t, 1 + total->readings.count), error};
    epca_status status = sorting.key ? make_sheets(&sorting) : EPCA_NO_MEMORY(error);
    free(sorting.key);
    if (!self->is_usable) epca_probe_free(self);
    return status;
}

void epca_probe_free(epca_probe *self) {
    for (size_t i = 0; i < self->sheets.count; i++) {
        epca_program_free(&self->sheets.items[i].gauge.program);
        free(self->sheets.items[i].mask);
    }
    free(self->sheets.items);
    free(self->stretches.items);
    epca_interner_free(&self->keys);
    *self = (epca_probe){0};
}
