#include "engine/readout.h"

epca_status epca_readout_init(epca_readout *self, const epca_window *window, size_t state_count,
                              size_t lanes, epca_error *error) {
    size_t stride = epca_sample_stride(window);
    *self = (epca_readout){.window = window,
                           .stride = stride,
                           .digits = epca_digits_for(state_count),
                           .digit_bytes = lanes / 8 * stride};
    if (lanes == 1) return EPCA_OK;
    self->columns = malloc(self->digits * self->digit_bytes);
    return self->columns ? EPCA_OK : EPCA_NO_MEMORY(error);
}

/* What a high bit in this plane adds to the state. */
static size_t worth_of(const epca_board *board, size_t plane) {
    size_t first_digit = epca_first_trajectory_plane(board->format);
    if (board->spec.tracking == EPCA_ENVELOPE_ALONE)
        return plane < board->format->state_count ? plane : 0;
    return plane < first_digit ? 0 : (size_t)1 << (plane - first_digit);
}

typedef void row_reader(const epca_readout *self, const uint8_t *plane, size_t worth, epca_row row,
                        uint8_t *to);

static void read_rows(const epca_readout *self, row_reader *read_row, uint8_t *to) {
    const epca_board *board = self->board;
    for (size_t i = 0; i < self->window->runs.count; i++) {
        for (epca_run run = self->window->runs.items[i]; run.length > 0;) {
            epca_row row = epca_board_take(board, &run);
            for (size_t plane = 0; plane < board->plane_count; plane++)
                if (worth_of(board, plane))
                    read_row(self, epca_board_plane(board, plane), worth_of(board, plane), row, to);
            to += row.length;
        }
    }
}

static void transpose_row(const epca_readout *self, const uint8_t *plane, size_t worth,
                          epca_row row, uint8_t *to) {
    size_t cell_bytes = self->board->spec.lanes / 8, stride = self->stride;
    const uint8_t *from = plane + row.cell * cell_bytes;
    for (; worth; worth >>= 1, to += self->digit_bytes)
        for (size_t byte = 0; worth & 1 && byte < cell_bytes; byte++)
            for (size_t cell = 0; cell < row.length; cell++)
                to[byte * stride + cell] |= from[cell * cell_bytes + byte];
}

static void unpack_row(const epca_readout *self, const uint8_t *plane, size_t worth, epca_row row,
                       uint8_t *to) {
    (void)self;
    for (size_t cell = 0; cell < row.length; cell += 8) {
        uint64_t bits =
            epca_peek(plane, row.cell + cell) & epca_low_bits(EPCA_MIN(row.length - cell, 8));
        epca_store_word(to + cell,
                        epca_load_word(to + cell) | epca_bits_to_bytes((uint8_t)bits) * worth);
    }
}

void epca_readout_load(epca_readout *self, const epca_board *board) {
    self->board = board;
    if (!self->columns) return;
    memset(self->columns, 0, self->digits * self->digit_bytes);
    read_rows(self, transpose_row, self->columns);
}

void epca_readout_only_lane(const epca_readout *self, uint8_t *sample) {
    memset(sample, 0, self->stride);
    read_rows(self, unpack_row, sample);
}
