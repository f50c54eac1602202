/* The colours of pictures. */
#ifndef CLI_PALETTE_H
#define CLI_PALETTE_H

#include "formats/samples.h"

typedef struct {
    uint8_t red, green, blue;
} color;

/* Light, dark, then seven hues that colour-blind readers can tell apart, then shades of those. The
 * envelope's ? is magenta, however many states there are. */
color palette_letter_color(const sample_set *set, size_t letter);

/* The same hues, those that show best as lines on white first. */
color palette_curve_color(size_t curve);

/* Unlike any state's. */
color palette_gap_color(void);

#endif
