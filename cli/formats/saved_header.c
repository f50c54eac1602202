#include "formats/saved_header.h"

#include "support/allocate.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
    const char *name;
    size_t cell;
} named_cell;

typedef struct {
    const saved_set *saved;
    const saved_row *row;
    named_cell *sorted; /* the listed cells, made when a heading is first out of order */
    epca_error *error;
} finder;

/* ---- Cells by their names ---- */

static bool is_like_coordinates(const char *text) {
    return strncasecmp(text, "x[", 2) == 0;
}

static size_t cell_at(const sample_set *set, const char *text) {
    if (!is_like_coordinates(text++)) return OTHER_COLUMN;
    size_t cell = 0;
    for (int axis = 0; axis < set->window.dimension; axis++) {
        if (*text++ != (axis ? ',' : '[')) return OTHER_COLUMN;
        char *end;
        int64_t at = strtoll(text, &end, 10), low = set->window.low[axis];
        if (end == text || at < low || at > set->window.high[axis]) return OTHER_COLUMN;
        cell = cell * sample_set_side(set, axis) + (size_t)(at - low);
        text = end;
    }
    return *text == ']' && !text[1 + strspn(text + 1, " ")] ? cell : OTHER_COLUMN;
}

/* A quote keeps a spreadsheet from running a name. */
static bool names_cell(const sample_set *set, size_t cell, const char *text) {
    if (cell >= set->cells) return false;
    const char *name = sample_set_cell_name(set, cell);
    if (!name) return cell_at(set, text) == cell;
    return strcmp(text, name) == 0 || (*text == '\'' && strcmp(text + 1, name) == 0);
}

static int ignoring_case(const void *first, const void *second) {
    return strcasecmp(((const named_cell *)first)->name, ((const named_cell *)second)->name);
}

static int minding_case(const void *first, const void *second) {
    int order = ignoring_case(first, second);
    return order ? order
                 : strcmp(((const named_cell *)first)->name, ((const named_cell *)second)->name);
}

/* OTHER_COLUMN unless exactly one listed cell compares equal. */
static size_t cell_called(finder *self, const char *text,
                          int (*compare)(const void *, const void *)) {
    const sample_set *set = &self->saved->set;
    if (!self->sorted) {
        self->sorted = allocate(set->cells, sizeof(named_cell));
        for (size_t cell = 0; cell < set->cells; cell++)
            self->sorted[cell] = (named_cell){sample_set_cell_name(set, cell), cell};
        qsort(self->sorted, set->cells, sizeof(named_cell), minding_case);
    }
    const named_cell key = {text, 0},
                     *found = bsearch(&key, self->sorted, set->cells, sizeof key, compare);
    if (!found) return OTHER_COLUMN;
    bool has_twin = (found > self->sorted && compare(found - 1, found) == 0) ||
                    (found + 1 < self->sorted + set->cells && compare(found + 1, found) == 0);
    return has_twin ? OTHER_COLUMN : found->cell;
}

/* ---- Columns ---- */

static size_t label_called(const char *text) {
    if (strcasecmp(text, "replica") == 0) return REPLICA_COLUMN;
    return strcasecmp(text, "time") == 0 ? TIME_COLUMN : OTHER_COLUMN;
}

static size_t column_called(finder *self, const char *text, size_t next_cell) {
    const sample_set *set = &self->saved->set;
    if (names_cell(set, next_cell, text)) return next_cell;
    bool is_listed = sample_set_is_listed(set);
    size_t column = is_listed ? cell_called(self, text, minding_case) : cell_at(set, text);
    if (column == OTHER_COLUMN) column = label_called(text);
    if (column != OTHER_COLUMN || !is_listed) return column;
    return cell_called(self, text + (*text == '\''), ignoring_case);
}

/* As `simulate` begins its header, even if a cell has one of these names. */
static bool begins_with_labels(const finder *self) {
    const saved_row *row = self->row;
    return row->count >= self->saved->set.cells + 2 && label_called(row->first) == REPLICA_COLUMN &&
           label_called(saved_next_field(row->first)) == TIME_COLUMN;
}

/* numpy.savetxt writes a header as a comment. */
static const char *uncommented(const sample_set *set, const char *text) {
    return strncmp(text, "# ", 2) == 0 && !names_cell(set, 0, text) ? text + 2 : text;
}

/* Returns whether the row is meant as a header. Where names can pass for states, it must have one
 * that cannot, or else all of them. */
static bool name_columns(finder *self, size_t *columns) {
    const sample_set *set = &self->saved->set;
    size_t labels = begins_with_labels(self) ? 2 : 0, named = 0;
    bool is_meant = false;
    const char *field = uncommented(set, self->row->first);
    for (size_t i = 0; i < self->row->count; i++, field = saved_next_field(field)) {
        columns[i] = i < labels ? label_called(field) : column_called(self, field, named);
        bool is_cell = columns[i] < set->cells;
        named += is_cell;
        is_meant |= is_cell ? saved_letter(set->model, field) == SAVED_NO_LETTER
                            : is_like_coordinates(field);
    }
    return is_meant || (named == set->cells && self->row->count > named);
}

static epca_status refuse_heading(const finder *self, size_t column, const char *text,
                                  const char *fault) {
    return fail(self->error, EPCA_BAD_INPUT, "%s:%zu: '%.80s' in column %zu %s", self->saved->path,
                self->row->line, text, column + 1, fault);
}

static epca_status check_other_heading(const finder *self, size_t column, const char *text) {
    if (strcasecmp(text, "probability") == 0)
        return refuse_heading(self, column, text, "shows a law, but a start needs configurations");
    if (!is_like_coordinates(text)) return EPCA_OK;
    return refuse_heading(self, column, text,
                          strchr(text, ']')
                              ? "is not a cell of the start; was the file made on another domain?"
                              : "is cut short; a name with a comma needs quotes");
}

static epca_status refuse_missing_cell(const finder *self, size_t cell, size_t named) {
    const char *name = sample_set_cell_name(&self->saved->set, cell);
    return fail(
        self->error, EPCA_BAD_INPUT,
        "%s:%zu: the header names %zu of the start's %zu cells%s%.80s; was the file made on "
        "another domain?",
        self->saved->path, self->row->line, named, self->saved->set.cells,
        name ? ", and lacks " : "", name ? name : "");
}

static epca_status check_columns(const finder *self, saved_header *header, bool *is_named) {
    size_t cells = self->saved->set.cells, named = 0;
    bool has_replica = false, has_time = false;
    const char *field = uncommented(&self->saved->set, self->row->first);
    for (size_t i = 0; i < header->count; i++, field = saved_next_field(field)) {
        size_t held = header->columns[i];
        if (held == OTHER_COLUMN) {
            TRY(check_other_heading(self, i, field));
            continue;
        }
        bool *is_seen = held < cells          ? &is_named[held]
                        : held == TIME_COLUMN ? &has_time
                                              : &has_replica;
        if (*is_seen) return refuse_heading(self, i, field, "repeats an earlier heading");
        *is_seen = true;
        named += held < cells;
    }
    header->has_labels = has_replica || has_time;
    for (size_t cell = 0; cell < cells; cell++)
        if (!is_named[cell]) return refuse_missing_cell(self, cell, named);
    return EPCA_OK;
}

static bool names_cells_in_order(const sample_set *set, const saved_row *row) {
    size_t cell = 0;
    for (const char *field = row->first; cell < row->count && names_cell(set, cell, field); cell++)
        field = saved_next_field(field);
    return cell == row->count && cell == set->cells;
}

epca_status saved_header_read(const saved_set *saved, const saved_row *row, bool holds_states,
                              saved_header *header, epca_error *error) {
    *header = (saved_header){0};
    if (holds_states && !names_cells_in_order(&saved->set, row)) return EPCA_OK;
    finder self = {saved, row, .error = error};
    size_t *columns = allocate(row->count, sizeof *columns);
    bool is_header = name_columns(&self, columns) || holds_states;
    free(self.sorted);
    if (!is_header) {
        free(columns);
        return EPCA_OK;
    }
    *header = (saved_header){columns, .count = row->count};
    bool *is_named = allocate(saved->set.cells, sizeof *is_named);
    epca_status status = check_columns(&self, header, is_named);
    free(is_named);
    return status;
}
