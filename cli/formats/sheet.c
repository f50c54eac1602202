#include "formats/sheet.h"

#include <math.h>
#include <string.h>

enum {
    COMFORTABLE_PIXELS = 800, /* small pictures grow towards this side */
    GREATEST_SCALE = 32,
    CELLS_PER_GAP = 32,
    GREATEST_BAND_CELLS = 1 << 26 /* a band is held in memory */
};

static size_t choose_tiles_per_band(const sheet *self, const sample_set *set, double tiles) {
    if (set->window.dimension == 1 && set->times == 0) return 1;
    /* A band for each sample shows where one ends and the next begins. */
    if (self->tiles_per_sample > 1 && tiles > (double)self->tiles_per_sample)
        return self->tiles_per_sample;
    double width = (double)self->tile_width, height = (double)self->tile_height;
    double squarest = ceil(sqrt(tiles * height / width));
    double affordable = floor(GREATEST_BAND_CELLS / (width * height));
    return (size_t)fmax(1, fmin(tiles, fmin(squarest, affordable)));
}

static double span(double tiles, size_t side, size_t gap) {
    return tiles * (double)(side + gap) - (double)gap;
}

sheet sheet_lay_out(const sample_set *set) {
    int dimension = set->window.dimension;
    sheet self = {.tile_width = sample_set_side(set, dimension - 1),
                  .tile_height = dimension >= 2 ? sample_set_side(set, dimension - 2) : 1,
                  .tiles_per_sample = dimension == 3 ? sample_set_side(set, 0) : 1};
    double tiles = (double)set->count * (double)self.tiles_per_sample;
    if (set->times > 0 && dimension == 1) self.tile_height = set->times;
    if (set->times > 0 && dimension > 1) tiles *= (double)set->times;
    if ((dimension > 1 || set->times > 0) && tiles > 1) {
        size_t side = self.tile_width < self.tile_height ? self.tile_width : self.tile_height;
        self.gap = (side + CELLS_PER_GAP - 1) / CELLS_PER_GAP;
    }
    self.tiles_per_band = choose_tiles_per_band(&self, set, tiles);

    double width = span((double)self.tiles_per_band, self.tile_width, self.gap);
    double height = span(ceil(tiles / (double)self.tiles_per_band), self.tile_height, self.gap);
    double scale = fmax(1, fmin(GREATEST_SCALE, floor(COMFORTABLE_PIXELS / fmax(width, height))));
    self.scale = (size_t)scale;
    self.width = width * scale;
    self.height = height * scale;
    return self;
}

void sheet_paint_row(const sheet *self, const uint8_t *states, uint8_t *pixels) {
    if (self->scale == 1)
        memcpy(pixels, states, self->tile_width);
    else
        for (size_t i = 0; i < self->tile_width; i++)
            memset(pixels + i * self->scale, states[i], self->scale);
}
