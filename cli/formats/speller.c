#include "formats/speller.h"

#include "support/allocate.h"

#include <stdlib.h>
#include <string.h>

/* Copying a fixed SHORT_PIECE bytes is one instruction, where a variable length is a call. */
enum { SHORT_PIECE = 16, BUFFER_BYTES = 1 << 16 };

typedef struct {
    char head[SHORT_PIECE];
    char *text;
    size_t length;
} piece;

enum { FIRST_OPENING, LATER_OPENING, SLICE_END, ROW_END, SAMPLE_END, MARK_COUNT };

struct speller {
    FILE *stream;
    size_t slices, rows, columns;
    const char *between_cells;
    bool started;
    piece marks[MARK_COUNT];
    piece words[MOST_LETTERS];      /* followed by `between_cells` */
    piece last_words[MOST_LETTERS]; /* bare, for the end of a row */
    char buffer[BUFFER_BYTES + SHORT_PIECE];
};

static piece join(const char *first, const char *second) {
    piece result = {.text = allocate_text("%s%s", first, second)};
    result.length = strlen(result.text);
    if (result.length <= SHORT_PIECE) memcpy(result.head, result.text, result.length);
    return result;
}

speller *speller_new(const sample_set *set, const punctuation *marks, FILE *stream) {
    int dimension = set->window.dimension;
    speller *self = allocate(1, sizeof *self);
    self->stream = stream;
    self->slices = dimension >= 3 ? sample_set_side(set, dimension - 3) : 1;
    self->rows = dimension >= 2 ? sample_set_side(set, dimension - 2) : 1;
    self->columns = sample_set_side(set, dimension - 1);
    self->between_cells = marks->between_cells;
    self->marks[FIRST_OPENING] = join("", marks->before_sample);
    self->marks[LATER_OPENING] = join(marks->between_samples, marks->before_sample);
    self->marks[SLICE_END] = join(marks->between_slices, "");
    self->marks[ROW_END] = join(marks->between_rows, "");
    self->marks[SAMPLE_END] = join(marks->after_sample, "");
    return self;
}

void speller_take_word(speller *self, size_t state, char *word) {
    self->words[state] = join(word, self->between_cells);
    self->last_words[state] = join(word, "");
    free(word);
}

FILE *speller_stream(const speller *self) {
    return self->stream;
}

static char *drain(speller *self, const char *cursor) {
    fwrite(self->buffer, 1, cursor - self->buffer, self->stream);
    return self->buffer;
}

static char *put_slowly(speller *self, char *cursor, const piece *what) {
    if (cursor - self->buffer + what->length > BUFFER_BYTES) cursor = drain(self, cursor);
    if (what->length <= BUFFER_BYTES) return mempcpy(cursor, what->text, what->length);
    fwrite(what->text, 1, what->length, self->stream);
    return cursor;
}

static inline char *put(speller *self, char *cursor, const piece *what) {
    size_t length = what->length;
    if (length > SHORT_PIECE || cursor > self->buffer + BUFFER_BYTES)
        return put_slowly(self, cursor, what);
    memcpy(cursor, what->head, SHORT_PIECE);
    return cursor + length;
}

static inline char *put_row(speller *self, char *cursor, const uint8_t *states) {
    const uint8_t *last = states + self->columns - 1;
    for (; states < last; states++) cursor = put(self, cursor, &self->words[*states]);
    return put(self, cursor, &self->last_words[*last]);
}

void speller_write(void *writer, const uint8_t *states, size_t count) {
    speller *self = writer;
    char *cursor = self->buffer;
    for (size_t sample = 0; sample < count; sample++) {
        cursor = put(self, cursor, &self->marks[self->started ? LATER_OPENING : FIRST_OPENING]);
        self->started = true;
        for (size_t slice = 0; slice < self->slices; slice++) {
            if (slice > 0) cursor = put(self, cursor, &self->marks[SLICE_END]);
            for (size_t row = 0; row < self->rows; row++, states += self->columns) {
                if (row > 0) cursor = put(self, cursor, &self->marks[ROW_END]);
                cursor = put_row(self, cursor, states);
            }
        }
        cursor = put(self, cursor, &self->marks[SAMPLE_END]);
    }
    drain(self, cursor);
}

void speller_free(void *writer) {
    speller *self = writer;
    for (size_t mark = 0; mark < MARK_COUNT; mark++) free(self->marks[mark].text);
    for (size_t state = 0; state < MOST_LETTERS; state++) {
        free(self->words[state].text);
        free(self->last_words[state].text);
    }
    free(self);
}
