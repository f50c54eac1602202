#include "envelope/grid.h"

typedef struct {
    epca_grid *grid;
    const epca_maps *maps;
    EPCA_ARRAY(char) text;
    size_t bytes;
    mpq_t mass;
} filling;

epca_status epca_check_text_size(size_t bytes, epca_error *error) {
    if (bytes <= (size_t)EPCA_MAX_FILE_MEGABYTES << 20) return EPCA_OK;
    return EPCA_REFUSE(error, "the envelope passes the limit of %d MiB for a model file",
                       EPCA_MAX_FILE_MEGABYTES);
}

/* For a number strictly between 0 and 1 with this many places. Uses it up. */
static void spell_decimal(mpq_t value, size_t places, char *text) {
    mpz_t unit;
    mpz_init(unit);
    mpz_ui_pow_ui(unit, 10, places);
    mpz_ptr digits = mpq_numref(value);
    mpz_mul(digits, digits, unit);
    mpz_divexact(digits, digits, mpq_denref(value));
    mpz_add(digits, digits, unit); /* a leading 1 keeps the zeros, and gives way to the point */
    mpz_clear(unit);
    mpz_get_str(text + 1, 10, digits);
    text[0] = '0', text[1] = '.';
    for (char *last = text + places + 1; *last == '0'; last--) *last = '\0';
}

static epca_status spell_mass(filling *self, uint32_t *entry, epca_error *error) {
    enum { SPARE = 8 };
    size_t places = self->maps->decimals;
    if (!EPCA_RESERVE(&self->text, places + 2 * mpz_sizeinbase(mpq_denref(self->mass), 10) + SPARE))
        return EPCA_NO_MEMORY(error);
    if (places > 0 && mpz_cmp_ui(mpq_denref(self->mass), 1) > 0)
        spell_decimal(self->mass, places, self->text.items);
    else
        mpq_get_str(self->text.items, 10, self->mass);
    size_t length = strlen(self->text.items);
    *entry = epca_interner_add(&self->grid->texts, self->text.items, length);
    return *entry == EPCA_NONE ? EPCA_NO_MEMORY(error)
                               : epca_check_text_size(self->bytes += length, error);
}

static void measure_set(filling *self, const epca_stretch *stretches, size_t count,
                        epca_state_set set) {
    mpq_set_ui(self->mass, 0, 1);
    for (size_t i = 0; i < count; i++) {
        if (stretches[i].states != set) continue;
        mpq_add(self->mass, self->mass, &self->maps->ends.items[stretches[i].end]);
        if (i > 0) mpq_sub(self->mass, self->mass, &self->maps->ends.items[stretches[i - 1].end]);
    }
}

epca_status epca_grid_init(epca_grid *self, const epca_envelope *envelope, size_t cell,
                           epca_error *error) {
    const epca_alphabet *alphabet = &envelope->alphabet;
    epca_images images;
    epca_status status = epca_envelope_images(envelope, cell, &images, error);
    size_t count = images.by_word.count * alphabet->count;
    *self = (epca_grid){.row_count = images.by_word.count, .entries = EPCA_NEW(uint32_t, count)};
    if (status == EPCA_OK && !self->entries) status = EPCA_NO_MEMORY(error);
    filling fill = {.grid = self, .maps = &envelope->cells.items[cell]};
    mpq_init(fill.mass);
    for (size_t i = 0; i < count && status == EPCA_OK; i++) {
        epca_image image = images.by_word.items[i / alphabet->count];
        measure_set(&fill, images.stretches.items + image.first, image.count,
                    alphabet->sets[i % alphabet->count]);
        status = spell_mass(&fill, &self->entries[i], error);
    }
    mpq_clear(fill.mass);
    free(fill.text.items);
    epca_images_free(&images);
    return status;
}

void epca_grid_free(epca_grid *self) {
    epca_interner_free(&self->texts);
    free(self->entries);
}
