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
    uint8_t gap_index; /* the colour after the states' */
    uint8_t *pixels;   /* one row */
    uint8_t *band;     /* the tiles that wait for the rest of their band */
    size_t waiting;
    bool started;
} png_writer;

static epca_status check(const sample_set *set, epca_error *error) {
    sheet layout = sheet_lay_out(set);
    if (layout.width <= PNG_USER_WIDTH_MAX && layout.height <= PNG_USER_HEIGHT_MAX) return EPCA_OK;
    return fail(error, EPCA_BAD_INPUT,
                "the picture would be %.0f by %.0f pixels, past the limit of %d by %d; lower -n, "
                "narrow --window, or write a .npy file",
                layout.width, layout.height, PNG_USER_WIDTH_MAX, PNG_USER_HEIGHT_MAX);
}

/* Errors of the disk stay on the stream, so libpng itself can fail only for want of memory. */
static void on_error(png_structp png, png_const_charp cause) {
    (void)png;
    die(cause);
}

static void on_write(png_structp png, png_bytep bytes, size_t count) {
    fwrite(bytes, 1, count, png_get_io_ptr(png));
}

static void set_size_and_colors(png_writer *self) {
    png_color colors[EPCA_MAX_STATES + 1];
    int count = self->gap_index + (self->layout.gap > 0), bits = 1;
    for (int i = 0; i < count; i++) {
        color chosen = i == self->gap_index ? palette_gap_color() : palette_state_color(i);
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
    self->gap_index = (uint8_t)epca_model_state_count(set->model);
    self->pixels = allocate((size_t)self->layout.width, 1);
    self->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    self->info = png_create_info_struct(self->png);
    if (!self->info) die("out of memory");
    png_set_write_fn(self->png, stream, on_write, NULL);
    /* Samples are noisy: a longer search takes far more time and saves little. */
    if (self->layout.scale == 1) png_set_compression_level(self->png, 1);
    set_size_and_colors(self);
    set_text_chunks(self, set->record);
    png_write_info(self->png, self->info);
    png_set_packing(self->png);
    return self;
}

static void paint(uint8_t *pixels, const uint8_t *states, size_t count, size_t scale) {
    if (scale == 1)
        memcpy(pixels, states, count);
    else
        for (size_t i = 0; i < count; i++) memset(pixels + i * scale, states[i], scale);
}

static void write_rows_of_cells(png_writer *self, size_t count) {
    for (size_t i = 0; i < count * self->layout.scale; i++) png_write_row(self->png, self->pixels);
}

static void write_band(png_writer *self, const uint8_t *tiles, size_t count) {
    const sheet *layout = &self->layout;
    size_t pitch = (layout->tile_width + layout->gap) * layout->scale;
    memset(self->pixels, self->gap_index, (size_t)layout->width);
    if (self->started) write_rows_of_cells(self, layout->gap);
    self->started = true;
    for (size_t row = 0; row < layout->tile_height; row++, tiles += layout->tile_width) {
        for (size_t tile = 0; tile < count; tile++)
            paint(self->pixels + tile * pitch, tiles + tile * tile_cells(layout),
                  layout->tile_width, layout->scale);
        write_rows_of_cells(self, 1);
    }
}

static void hold_tile(png_writer *self, const uint8_t *tile) {
    size_t cells = tile_cells(&self->layout), full = self->layout.tiles_per_band;
    if (!self->band) self->band = allocate(full, cells);
    memcpy(self->band + self->waiting++ * cells, tile, cells);
    if (self->waiting < full) return;
    write_band(self, self->band, full);
    self->waiting = 0;
}

static void write_samples(void *writer, const uint8_t *states, size_t count) {
    png_writer *self = writer;
    size_t full = self->layout.tiles_per_band;
    for (size_t tiles = count * self->layout.tiles_per_sample; tiles > 0;) {
        /* A band that arrives whole needs no copy. */
        bool whole = self->waiting == 0 && tiles >= full;
        size_t taken = whole ? full : 1;
        if (whole)
            write_band(self, states, full);
        else
            hold_tile(self, states);
        states += taken * tile_cells(&self->layout);
        tiles -= taken;
    }
}

static void end(void *writer, json_t *outcome) {
    png_writer *self = writer;
    (void)outcome;
    if (self->waiting > 0) write_band(self, self->band, self->waiting);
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
