#include "formats/palette.h"

static const color light_and_dark[] = {{245, 243, 238}, {24, 32, 56}};

/* Okabe and Ito's: orange, sky blue, green, yellow, blue, vermilion, purple. */
static const color hues[] = {{230, 159, 0}, {86, 180, 233}, {0, 158, 115},  {240, 228, 66},
                             {0, 114, 178}, {213, 94, 0},   {204, 121, 167}};

/* The percentage of white, or of black if negative. The most unlike come first. */
static const int shades[] = {0, -45, 55, -25, 30, -62, 75, -12, 15};

enum { HUE_COUNT = sizeof hues / sizeof *hues, SHADE_COUNT = sizeof shades / sizeof *shades };
_Static_assert(2 + HUE_COUNT * SHADE_COUNT >= EPCA_MAX_STATES, "every state needs a colour");

static uint8_t tint(uint8_t channel, int shade) {
    return (uint8_t)(channel + (shade > 0 ? 255 - channel : channel) * shade / 100);
}

static color state_color(size_t state) {
    if (state < 2) return light_and_dark[state];
    color hue = hues[(state - 2) % HUE_COUNT];
    int shade = shades[(state - 2) / HUE_COUNT];
    return (color){tint(hue.red, shade), tint(hue.green, shade), tint(hue.blue, shade)};
}

color palette_curve_color(size_t curve) {
    static const uint8_t states[] = {6, 7, 4, 8, 2, 3, 1, 9, 12, 15};
    return state_color(states[curve % sizeof states]);
}

color palette_letter_color(const sample_set *set, size_t letter) {
    return letter < epca_model_state_count(set->model) ? state_color(letter)
                                                       : (color){220, 38, 127};
}

color palette_gap_color(void) {
    return (color){150, 150, 150};
}
