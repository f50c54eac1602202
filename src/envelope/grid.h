/* One cell's table env(f), as text. */
#ifndef EPCA_ENVELOPE_GRID_H
#define EPCA_ENVELOPE_GRID_H

#include "envelope/envelope.h"

/* The probability of each letter for each word. Most entries repeat, and are spelled once. */
typedef struct {
    size_t row_count;
    epca_names texts;
    uint32_t *entries; /* by row, then by letter */
} epca_grid;

/* Free the grid whatever the status. */
epca_status epca_grid_init(epca_grid *self, const epca_envelope *envelope, size_t cell,
                           epca_error *error);
void epca_grid_free(epca_grid *self);

/* Refuses a text of this length if a model file could not hold it. */
epca_status epca_check_text_size(size_t bytes, epca_error *error);

#endif
