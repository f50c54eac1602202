/* A pattern's table as a circuit, so that its total is a weighted count of bits. */
#ifndef EPCA_SIMULATE_GAUGE_H
#define EPCA_SIMULATE_GAUGE_H

#include "estimate/total.h"

enum { EPCA_MASK_LABEL, EPCA_FIRST_READING_LABEL };

/* The inputs are a mask, then the planes of each reading's cell. Where the mask is high, the value
 * is `base` plus the weights of the high outputs, modulo 2^64. Elsewhere all outputs are low. */
typedef struct {
    epca_program program;
    uint64_t base, weights[64];
} epca_gauge;

/* The number of readings, at the front, that are of the translate's coordinates. */
size_t epca_count_coordinates(const epca_total *total);

/* For the translates whose coordinates lead to the position `root`. Free the program in any case.
 */
epca_status epca_gauge_init(epca_gauge *self, const epca_total *total, uint32_t root,
                            const epca_board *board, epca_error *error);

#endif
