/* Where samples lie in a picture. A tile is a 1-D or 2-D sample, a slice of a 3-D one, or the
 * space-time diagram of a 1-D run. Tiles fill bands from left to right, and bands fill the picture
 * from the top. */
#ifndef CLI_SHEET_H
#define CLI_SHEET_H

#include "formats/samples.h"

typedef struct {
    size_t tile_width, tile_height, gap; /* in cells */
    size_t tiles_per_sample, tiles_per_band;
    size_t scale;         /* pixels along the side of a cell */
    double width, height; /* in pixels; real, because an absurd request must not overflow */
} sheet;

sheet sheet_lay_out(const sample_set *set);

/* Enlarges one row of a tile to one row of pixels. */
void sheet_paint_row(const sheet *self, const uint8_t *states, uint8_t *pixels);

#endif
