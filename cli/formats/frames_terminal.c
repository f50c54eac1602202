/* The frames of a run in a terminal's colours. A character holds two rows, so cells are square. */
#include "formats/palette.h"
#include "support/allocate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#define UPPER_HALF "\xe2\x96\x80"
#define PLAIN "\033[0m"

typedef struct {
    FILE *stream;
    const sample_set *set;
    size_t width, shown;           /* of a row, in cells */
    char colors[MOST_LETTERS][16]; /* as they follow 38; or 48; */
    uint8_t *upper;
    bool has_upper;
} terminal_writer;

/* The nearest of the levels 0, 95, 135, 175, 215 and 255 of the standard 256 colours. */
static int level_of(uint8_t channel) {
    return channel < 48 ? 0 : channel < 115 ? 1 : (channel - 35) / 40;
}

static void spell_color(color chosen, char *text, size_t size) {
    const char *depth = getenv("COLORTERM");
    if (depth && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0))
        snprintf(text, size, "2;%d;%d;%d", chosen.red, chosen.green, chosen.blue);
    else
        snprintf(text, size, "5;%d",
                 16 + 36 * level_of(chosen.red) + 6 * level_of(chosen.green) +
                     level_of(chosen.blue));
}

static void *begin(const sample_set *set, FILE *stream) {
    terminal_writer *self = allocate(1, sizeof *self);
    size_t width = sample_set_side(set, set->window.dimension - 1);
    *self = (terminal_writer){stream, set, width, width, .upper = allocate(width, 1)};
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 && size.ws_col < width) {
        self->shown = size.ws_col;
        note("the terminal shows %zu of the %zu columns; -o FILE.png shows all", self->shown,
             width);
    }
    for (size_t letter = 0; letter < sample_set_letter_count(set); letter++) {
        spell_color(palette_letter_color(set, letter), self->colors[letter], sizeof *self->colors);
        fprintf(stream, "%s\033[48;%sm  " PLAIN " %s", letter ? "   " : "", self->colors[letter],
                sample_set_letter_name(set, letter));
    }
    fputc('\n', stream);
    return self;
}

/* `lower` may be NULL. */
static void write_line(terminal_writer *self, const uint8_t *lower) {
    if (!self->has_upper) return;
    for (size_t i = 0; i < self->shown; i++) {
        if (i == 0 || self->upper[i] != self->upper[i - 1])
            fprintf(self->stream, "\033[38;%sm", self->colors[self->upper[i]]);
        if (lower && (i == 0 || lower[i] != lower[i - 1]))
            fprintf(self->stream, "\033[48;%sm", self->colors[lower[i]]);
        fputs(UPPER_HALF, self->stream);
    }
    fputs(PLAIN "\n", self->stream);
    self->has_upper = false;
}

static void label(void *writer, const epca_frame *frame, bool begins_replica) {
    terminal_writer *self = writer;
    bool is_line = self->set->window.dimension == 1;
    if (is_line && !begins_replica) return;
    write_line(self, NULL);
    fputc('\n', self->stream);
    if (self->set->count > 1)
        fprintf(self->stream, "replica %" PRIu64 "%s", frame->replica, is_line ? "\n" : ", ");
    if (!is_line) fprintf(self->stream, "time %" PRIu64 "\n", frame->time);
}

static void write_frames(void *writer, const uint8_t *states, size_t count) {
    terminal_writer *self = writer;
    for (size_t row = 0; row < count * self->set->cells / self->width; row++) {
        if (self->has_upper) {
            write_line(self, states + row * self->width);
        } else {
            memcpy(self->upper, states + row * self->width, self->width);
            self->has_upper = true;
        }
    }
}

static void end(void *writer, json_t *outcome) {
    (void)outcome;
    write_line(writer, NULL);
}

static void free_writer(void *writer) {
    terminal_writer *self = writer;
    free(self->upper);
    free(self);
}

const sample_format terminal_frames = {
    .begin = begin, .label = label, .write = write_frames, .end = end, .free = free_writer};
