/* The colours of pictures. */
#ifndef CLI_PALETTE_H
#define CLI_PALETTE_H

#include "formats/samples.h"

typedef struct {
    uint8_t red, green, blue;
} color;

static inline color palette_letter_color(const sample_set *set, size_t letter) {
    uint32_t packed = epca_state_color(letter, epca_model_state_count(set->model));
    return (color){(uint8_t)(packed >> 16), (uint8_t)(packed >> 8), (uint8_t)packed};
}

/* Unlike any state's. */
static inline color palette_gap_color(void) {
    return (color){150, 150, 150};
}

#endif
