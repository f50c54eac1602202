/* The frames of a 2-D run as a GIF film, whose colour indices are positions in the states. */
#include "formats/palette.h"
#include "formats/sheet.h"
#include "support/allocate.h"

#include <cgif.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_CENTISECONDS = 8, MOST_SIDE = 1 << 13, COMFORTABLE_PIXELS = 512 };

typedef struct {
    CGIF *gif;
    FILE *stream;
    int held; /* the latest byte, or EOF. The last of all ends the file, and so must wait. */
    sheet layout;
    uint8_t *pixels;
    json_t *record;
} gif_writer;

static sheet lay_out(const sample_set *set) {
    sheet layout = {sample_set_side(set, 1), sample_set_side(set, 0), .scale = 1};
    size_t side = layout.tile_width > layout.tile_height ? layout.tile_width : layout.tile_height;
    if (side < COMFORTABLE_PIXELS) layout.scale = COMFORTABLE_PIXELS / side;
    layout.width = (double)(layout.tile_width * layout.scale);
    layout.height = (double)(layout.tile_height * layout.scale);
    return layout;
}

static epca_status check(const sample_set *set, epca_error *error) {
    if (set->window.dimension != 2)
        return fail(error, EPCA_BAD_INPUT,
                    "a .gif film needs two dimensions; write a .png instead");
    sheet layout = lay_out(set);
    if (layout.width <= MOST_SIDE && layout.height <= MOST_SIDE) return EPCA_OK;
    return fail(
        error, EPCA_BAD_INPUT,
        "the film would be %.0f by %.0f pixels, past the limit of %d a side; narrow --window",
        layout.width, layout.height, MOST_SIDE);
}

static int on_write(void *context, const uint8_t *bytes, const size_t count) {
    gif_writer *self = context;
    if (count == 0) return 0;
    if (self->held != EOF) fputc(self->held, self->stream);
    fwrite(bytes, 1, count - 1, self->stream);
    self->held = bytes[count - 1];
    return 0;
}

static void *begin(const sample_set *set, FILE *stream) {
    gif_writer *self = allocate(1, sizeof *self);
    *self = (gif_writer){NULL, stream, EOF, lay_out(set), .record = set->record};
    color colors[MOST_LETTERS];
    for (size_t letter = 0; letter < sample_set_letter_count(set); letter++)
        colors[letter] = palette_letter_color(set, letter);
    CGIF_Config config = {.pGlobalPalette = (uint8_t *)colors,
                          .numGlobalPaletteEntries = (uint16_t)sample_set_letter_count(set),
                          .attrFlags = CGIF_ATTR_IS_ANIMATED,
                          .width = (uint16_t)self->layout.width,
                          .height = (uint16_t)self->layout.height,
                          .pWriteFn = on_write,
                          .pContext = self};
    self->pixels = allocate(config.width, config.height);
    self->gif = cgif_newgif(&config);
    if (!self->gif) die("out of memory");
    return self;
}

/* Errors of the disk stay on the stream, so cgif itself can fail only for want of memory. */
static void write_frames(void *writer, const uint8_t *states, size_t count) {
    gif_writer *self = writer;
    const sheet *layout = &self->layout;
    for (; count > 0; count--, states += layout->tile_width * layout->tile_height) {
        for (size_t row = 0; row < (size_t)layout->height; row++)
            sheet_paint_row(layout, states + row / layout->scale * layout->tile_width,
                            self->pixels + row * (size_t)layout->width);
        CGIF_FrameConfig frame = {.pImageData = self->pixels,
                                  .genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                  .delay = FRAME_CENTISECONDS};
        if (cgif_addframe(self->gif, &frame) != CGIF_OK) die("out of memory");
    }
}

/* cgif writes no comments. One is an introducer, blocks that each give their length, and a zero. */
static void write_comment(FILE *stream, const char *text) {
    fputs("\x21\xfe", stream);
    for (size_t length; (length = strnlen(text, UINT8_MAX)) > 0; text += length) {
        fputc((int)length, stream);
        fwrite(text, 1, length, stream);
    }
    fputc(0, stream);
}

static void end(void *writer, json_t *outcome) {
    gif_writer *self = writer;
    (void)outcome;
    if (cgif_close(self->gif) != CGIF_OK) die("out of memory");
    self->gif = NULL;
    char *record = json_plain_text(self->record);
    write_comment(self->stream, record);
    free(record);
    fputc(self->held, self->stream);
}

static void free_writer(void *writer) {
    gif_writer *self = writer;
    if (self->gif) cgif_close(self->gif);
    free(self->pixels);
    free(self);
}

const sample_format gif_frames = {.extension = ".gif",
                                  .check = check,
                                  .begin = begin,
                                  .write = write_frames,
                                  .end = end,
                                  .free = free_writer};
