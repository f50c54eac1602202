/* State names as CSV. Under a header of cell names, each row is a configuration, and may have a
 * replica and a time. Without one, the rows are those of the configurations. */
#include "formats/saved_header.h"
#include "support/allocate.h"
#include "support/number.h"

#include <stdlib.h>

typedef struct {
    uint64_t replica, time;
    size_t start; /* of its states */
} frame;

/* What has been passed over. A doubtful row may be a faulty one of states, so only a header below
 * can excuse it. */
typedef enum { NOTHING_SKIPPED, TITLE_SKIPPED, DOUBTFUL_ROW_SKIPPED } skipping;

typedef struct {
    saved_set *saved;
    saved_header header;
    skipping skipped;
    epca_error skipped_because;
    bool has_begun, has_row_names;
    size_t bare_rows, filled, capacity;
    frame current, *frames; /* of a saved run */
    size_t frame_count;
    epca_error *error;
} reader;

/* ---- Frames ---- */

/* A later frame replaces the row before if it can, so that a run in order takes little memory. */
static void take_frame(reader *self) {
    size_t cells = self->saved->set.cells, count = self->frame_count;
    frame *last = count ? &self->frames[count - 1] : NULL;
    if (last && last->replica == self->current.replica && last->time < self->current.time) {
        self->filled -= cells;
        memcpy(self->saved->states + last->start, self->saved->states + self->filled, cells);
        last->time = self->current.time;
        return;
    }
    if ((count & (count - 1)) == 0)
        self->frames = realloc(self->frames, (2 * count + 1) * sizeof(frame));
    if (!self->frames) die("out of memory");
    self->current.start = self->filled - cells;
    self->frames[self->frame_count++] = self->current;
}

static int compare_frames(const void *first, const void *second) {
    const frame *a = first, *b = second;
    if (a->replica != b->replica) return a->replica < b->replica ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

static epca_status keep_last_frames(reader *self) {
    saved_set *saved = self->saved;
    size_t cells = saved->set.cells;
    qsort(self->frames, self->frame_count, sizeof(frame), compare_frames);
    for (size_t i = 1; i < self->frame_count; i++)
        if (compare_frames(&self->frames[i - 1], &self->frames[i]) == 0)
            return fail(self->error, EPCA_BAD_INPUT, "%s has two rows for one replica and time",
                        saved->path);
    uint8_t *kept = allocate(self->frame_count, cells);
    self->filled = 0;
    for (size_t i = 0; i < self->frame_count; i++) {
        if (i + 1 < self->frame_count && self->frames[i + 1].replica == self->frames[i].replica)
            continue;
        memcpy(kept + self->filled, saved->states + self->frames[i].start, cells);
        self->filled += cells;
    }
    free(saved->states);
    saved->states = kept;
    return EPCA_OK;
}

/* ---- Rows of states ---- */

static uint8_t *add_states(reader *self, size_t count) {
    self->filled += count;
    if (self->filled > self->capacity) {
        self->capacity = 2 * self->filled;
        self->saved->states = realloc(self->saved->states, self->capacity);
        if (!self->saved->states) die("out of memory");
    }
    return self->saved->states + self->filled - count;
}

static epca_status read_state(const saved_set *saved, const saved_row *row, size_t column,
                              const char *text, uint8_t *state, epca_error *error) {
    size_t letter = saved_letter(saved->set.model, text);
    *state = (uint8_t)letter;
    if (letter != SAVED_NO_LETTER) return EPCA_OK;
    return fail(error, EPCA_BAD_INPUT,
                "%s:%zu: '%.80s' in column %zu is not a state of the model%s", saved->path,
                row->line, text, column + 1,
                strpbrk(text, "\t ") ? "; separate the states by commas" : "");
}

static epca_status read_label(reader *self, const saved_row *row, bool is_time, const char *text) {
    if (number_read_whole(text, is_time ? &self->current.time : &self->current.replica))
        return EPCA_OK;
    return fail(self->error, EPCA_BAD_INPUT, "%s:%zu: the %s must be a whole number, not '%.80s'",
                self->saved->path, row->line, is_time ? "time" : "replica", text);
}

static epca_status refuse_length(const reader *self, const saved_row *row, size_t wanted) {
    return fail(self->error, EPCA_BAD_INPUT,
                "%s:%zu: the row has %zu columns, but the start needs %zu", self->saved->path,
                row->line, row->count, wanted);
}

static epca_status take_headed_row(reader *self, const saved_row *row) {
    const saved_header *header = &self->header;
    if (row->width < header->count || row->count > header->count)
        return refuse_length(self, row, header->count);
    uint8_t *states = add_states(self, self->saved->set.cells);
    const char *field = row->first;
    for (size_t i = 0; i < header->count; i++, field = saved_next_field(field)) {
        size_t held = header->columns[i];
        if (held < self->saved->set.cells)
            TRY(read_state(self->saved, row, i, field, &states[held], self->error));
        else if (held != OTHER_COLUMN)
            TRY(read_label(self, row, held == TIME_COLUMN, field));
    }
    if (header->has_labels) take_frame(self);
    return EPCA_OK;
}

/* It holds a configuration or a row of one; or one cell, if all rows do. */
static epca_status take_bare_row(reader *self, const saved_row *row) {
    const sample_set *set = &self->saved->set;
    size_t first = self->has_row_names && *row->first, count = row->count - first,
           row_length = sample_set_side(set, set->window.dimension - 1);
    if (count == 0) return refuse_length(self, row, first + row_length);
    uint8_t *states = add_states(self, count);
    const char *field = first ? saved_next_field(row->first) : row->first;
    for (size_t i = 0; i < count; i++, field = saved_next_field(field))
        TRY(read_state(self->saved, row, first + i, field, &states[i], self->error));
    self->bare_rows++;
    if (count == set->cells || count == row_length ||
        (count == 1 && self->filled == self->bare_rows))
        return EPCA_OK;
    return refuse_length(self, row, first + row_length);
}

/* ---- What stands above them ---- */

static epca_status check_states(const saved_set *saved, const saved_row *row, epca_error *error) {
    const char *field = row->first;
    for (size_t i = 0; i < row->count; i++, field = saved_next_field(field))
        TRY(read_state(saved, row, i, field, &(uint8_t){0}, error));
    return EPCA_OK;
}

/* pandas heads an array's columns 0, 1, ..., and R V1, V2, ..., after an empty corner if the rows
 * have names. */
static bool numbers_columns(const saved_row *row) {
    size_t skipped = !*row->first;
    const char *field = skipped ? saved_next_field(row->first) : row->first;
    size_t from_one = *field == 'V';
    for (size_t i = 0; i < row->count - skipped; i++, field = saved_next_field(field)) {
        char heading[32];
        snprintf(heading, sizeof heading, "%s%zu", from_one ? "V" : "", i + from_one);
        if (strcmp(field, heading) != 0) return false;
    }
    return true;
}

static bool begins_with_state(const reader *self, const saved_row *row) {
    char *word = allocate_text("%.*s", (int)strcspn(row->first, " \t,;"), row->first);
    bool is_state = saved_letter(self->saved->set.model, word) != SAVED_NO_LETTER;
    free(word);
    return is_state;
}

static bool is_title(const reader *self, const saved_row *row) {
    return *row->first == '#' ||
           (row->count == 1 && self->saved->set.cells > 1 && !begins_with_state(self, row));
}

static epca_status refuse_skipped_row(const reader *self) {
    return fail(self->error, EPCA_BAD_INPUT, "%s", self->skipped_because.message);
}

static epca_status take_leading_row(reader *self, const saved_row *row) {
    epca_error fault;
    bool holds_states = check_states(self->saved, row, &fault) == EPCA_OK;
    TRY(saved_header_read(self->saved, row, holds_states, &self->header, self->error));
    self->has_begun = self->header.columns || holds_states || numbers_columns(row);
    if (self->header.columns) return EPCA_OK;
    if (self->has_begun) {
        if (self->skipped == DOUBTFUL_ROW_SKIPPED) return refuse_skipped_row(self);
        self->has_row_names = !*row->first;
        return holds_states ? take_bare_row(self, row) : EPCA_OK;
    }
    skipping kind = is_title(self, row) ? TITLE_SKIPPED : DOUBTFUL_ROW_SKIPPED;
    if (kind > self->skipped) {
        self->skipped = kind;
        self->skipped_because = fault;
    }
    return EPCA_OK;
}

/* ---- The whole file ---- */

static epca_status take_row(const saved_row *row, void *context) {
    reader *self = context;
    if (!self->has_begun) return take_leading_row(self, row);
    return self->header.columns ? take_headed_row(self, row) : take_bare_row(self, row);
}

static epca_status finish(reader *self) {
    sample_set *set = &self->saved->set;
    if (self->filled == 0 && self->skipped && !self->header.columns)
        return refuse_skipped_row(self);
    if (self->frames) TRY(keep_last_frames(self));
    set->count = self->filled / set->cells;
    if (self->filled > 0 && self->filled % set->cells == 0) return EPCA_OK;
    return fail(self->error, EPCA_BAD_INPUT, "%s holds %zu states, but a start has %zu cells",
                self->saved->path, self->filled, set->cells);
}

epca_status saved_read_csv(saved_set *self, FILE *file, epca_error *error) {
    reader reading = {self, .error = error};
    epca_status status = saved_read_rows(file, self->path, take_row, &reading, error);
    if (status == EPCA_OK) status = finish(&reading);
    free(reading.header.columns);
    free(reading.frames);
    return status;
}
