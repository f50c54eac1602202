/* Turns a board's lanes into samples of one byte a cell. */
#ifndef EPCA_ENGINE_READOUT_H
#define EPCA_ENGINE_READOUT_H

#include "engine/board.h"

/* Samples are padded to whole words, and their buffer has a word to spare. */
static inline size_t epca_sample_stride(const epca_window *window) {
    return epca_round_up(window->cell_count, 8);
}

/* For boards with one lane, or with eight or more. */
typedef struct {
    const epca_window *window;
    const epca_board *board;
    size_t stride, digits, digit_bytes;
    uint8_t *columns; /* by binary digit of the state, then by eight lanes, then by cell */
} epca_readout;

/* Free the readout whatever the status. */
epca_status epca_readout_init(epca_readout *self, const epca_window *window, size_t state_count,
                              size_t lanes, epca_error *error);

static inline void epca_readout_free(epca_readout *self) {
    free(self->columns);
}

/* Prepares to read the board's trajectory if it has one, or else the settled lanes of its envelope.
 */
void epca_readout_load(epca_readout *self, const epca_board *board);

void epca_readout_only_lane(const epca_readout *self, uint8_t *sample);

static inline void epca_readout_lane(const epca_readout *self, size_t lane, uint8_t *sample) {
    if (!self->columns) {
        epca_readout_only_lane(self, sample);
        return;
    }
    const uint8_t *column = self->columns + lane / 8 * self->stride;
    for (size_t cell = 0; cell < self->stride; cell += 8) {
        uint64_t states = epca_load_word(column + cell) >> lane % 8 & 0x0101010101010101;
        for (size_t digit = 1; digit < self->digits; digit++)
            states |= (epca_load_word(column + digit * self->digit_bytes + cell) >> lane % 8 &
                       0x0101010101010101)
                      << digit;
        epca_store_word(sample + cell, states);
    }
}

#endif
