/* The colours of states and curves, so that every front end draws alike. */
#include "base/array.h"
#include "epca.h"

enum { LIGHT = 0xf5f3ee, DARK = 0x182038, MAGENTA = 0xdc267f };

/* Okabe and Ito's: orange, sky blue, green, yellow, blue, vermilion, purple. */
static const uint32_t HUES[] = {0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442,
                                0x0072b2, 0xd55e00, 0xcc79a7};

/* The percentage of white, or of black if negative. The most unlike come first. */
static const int SHADES[] = {0, -45, 55, -25, 30, -62, 75, -12, 15};

_Static_assert(2 + EPCA_LENGTH(HUES) * EPCA_LENGTH(SHADES) >= EPCA_MAX_STATES,
               "every state needs a colour");

uint32_t epca_state_color(size_t state, size_t state_count) {
    if (state >= state_count || state >= EPCA_MAX_STATES) return MAGENTA;
    if (state < 2) return state ? DARK : LIGHT;
    uint32_t hue = HUES[(state - 2) % EPCA_LENGTH(HUES)], color = 0;
    int shade = SHADES[(state - 2) / EPCA_LENGTH(HUES)];
    for (int shift = 0; shift < 24; shift += 8) {
        int channel = (int)(hue >> shift & 255);
        color |= (uint32_t)(channel + (shade > 0 ? 255 - channel : channel) * shade / 100) << shift;
    }
    return color;
}

uint32_t epca_curve_color(size_t curve) {
    static const uint8_t STATES[] = {6, 7, 4, 8, 2, 3, 1, 9, 12, 15};
    return epca_state_color(STATES[curve % EPCA_LENGTH(STATES)], EPCA_MAX_STATES);
}
