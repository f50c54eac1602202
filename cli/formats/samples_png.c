/* Samples as a PNG picture whose colour indices are positions in the states. */
#include "formats/palette.h"
#include "formats/sheet.h"
#include "support/allocate.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    png_structp png;
    png_infop info;
    sheet layout;
    uint8_t gap_index;     /* the colour after the letters' */
    uint8_t *pixels;       /* one row */
    uint8_t *band;         /* the tiles that wait for the rest of their band */
    size_t rows_per_write; /* in a sample or a frame */
    size_t waiting;        /* rows of the band so far */
    bool started;
} png_writer;

static epca_status check(const sample_set *set, epca_error *error) {
    sheet layout = sheet_lay_out(set);
    if (layout.width <= PNG_USER_WIDTH_MAX && layout.height <= PNG_USER_HEIGHT_MAX) return EPCA_OK;
    return fail(error, EPCA_BAD_INPUT,
                "the picture would be %.0f by %.0f pixels, past the limit of %d by %d; %s, "
                "narrow --window, or write a .npy file",
                layout.width, layout.height, PNG_USER_WIDTH_MAX, PNG_USER_HEIGHT_MAX,
                set->times > 0 ? "raise --every" : "lower -n");
}

/* Errors of the disk stay on the stream, so libpng itself can fail only for want of memory. */
static void on_error(png_structp png, png_const_charp cause) {
    (void)png;
    die(cause);
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    fwrite(bytes, 1, count, png_get_io_ptr(png));
}

static void set_size_and_colors(png_writer *self, const sample_set *set) {
    png_color colors[MOST_LETTERS + 1];
    int count = self->gap_index + (self->layout.gap > 0), bits = 1;
    for (int i = 0; i < count; i++) {
        color chosen = i == self->gap_index ? palette_gap_color() : palette_letter_color(set, i);
        colors[i] = (png_color){chosen.red, chosen.green, chosen.blue};
    }
    while (1 << bits < count) bits *= 2;
    png_set_IHDR(self->png, self->info, (png_uint_32)self->layout.width,
                 (png_uint_32)self->layout.height, bits, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(self->png, self->info, colors, count);
}

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

static void set_text_chunks(png_writer *self, json_t *record) {
    const char *key;
    json_t *value;
    json_object_foreach(record, key, value) {
        png_text chunk = {.key = allocate_text("%s", key), .text = json_plain_text(value)};
        /* More programs show tEXt, but only iTXt holds UTF-8. */
        chunk.compression =
            is_ascii(chunk.text) ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE;
        png_set_text(self->png, self->info, &chunk, 1);
        free(chunk.key);
        free(chunk.text);
    }
}

static size_t tile_cells(const sheet *layout) {
    return layout->tile_width * layout->tile_height;
}

static void *begin(const sample_set *set, FILE *stream) {
    png_writer *self = allocate(1, sizeof *self);
    self->layout = sheet_lay_out(set);
    self->gap_index = (uint8_t)sample_set_letter_count(set);
    self->rows_per_write = set->cells / self->layout.tile_width;
    self->pixels = allocate((size_t)self->layout.width, 1);
    self->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    self->info = png_create_info_struct(self->png);
    if (!self->info) die("out of memory");
    png_set_write_fn(self->png, stream, on_write, NULL);
    /* Samples are noisy: a longer search takes far more time and saves little. */
    if (self->layout.scale == 1) png_set_compression_level(self->png, 1);
    set_size_and_colors(self, set);
    set_text_chunks(self, set->record);
    png_write_info(self->png, self->info);
    png_set_packing(self->png);
    return self;
}

static void write_rows_of_cells(png_writer *self, size_t count) {
    for (size_t i = 0; i < count * self->layout.scale; i++) png_write_row(self->png, self->pixels);
}

static void begin_band(png_writer *self) {
    memset(self->pixels, self->gap_index, (size_t)self->layout.width);
    if (self->started) write_rows_of_cells(self, self->layout.gap);
    self->started = true;
}

static void write_across(png_writer *self, const uint8_t *row, size_t tile_count) {
    const sheet *layout = &self->layout;
    size_t pitch = (layout->tile_width + layout->gap) * layout->scale;
    for (size_t tile = 0; tile < tile_count; tile++)
        sheet_paint_row(layout, row + tile * tile_cells(layout), self->pixels + tile * pitch);
    write_rows_of_cells(self, 1);
}

static void write_band(png_writer *self) {
    const sheet *layout = &self->layout;
    begin_band(self);
    for (size_t row = 0; row < layout->tile_height; row++)
        write_across(self, self->band + row * layout->tile_width,
                     self->waiting / layout->tile_height);
    self->waiting = 0;
}

/* A band of one tile is not held, so a diagram may be longer than memory. */
static void write_row(png_writer *self, const uint8_t *row) {
    const sheet *layout = &self->layout;
    if (layout->tiles_per_band == 1) {
        if (self->waiting == 0) begin_band(self);
        write_across(self, row, 1);
        self->waiting = (self->waiting + 1) % layout->tile_height;
        return;
    }
    if (!self->band) self->band = allocate(layout->tiles_per_band, tile_cells(layout));
    memcpy(self->band + self->waiting++ * layout->tile_width, row, layout->tile_width);
    if (self->waiting == layout->tiles_per_band * layout->tile_height) write_band(self);
}

static void write_samples(void *writer, const uint8_t *states, size_t count) {
    png_writer *self = writer;
    for (size_t row = 0; row < count * self->rows_per_write; row++)
        write_row(self, states + row * self->layout.tile_width);
}

static void end(void *writer, json_t *outcome) {
    png_writer *self = writer;
    (void)outcome;
    if (self->waiting > 0) write_band(self);
    png_write_end(self->png, NULL);
}

static void free_writer(void *writer) {
    png_writer *self = writer;
    png_destroy_write_struct(&self->png, &self->info);
    free(self->pixels);
    free(self->band);
    free(self);
}

const sample_format png_samples = {.extension = ".png",
                                   .check = check,
                                   .begin = begin,
                                   .write = write_samples,
                                   .end = end,
                                   .free = free_writer};
