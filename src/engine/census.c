#include "engine/census.h"

static void count_row(epca_census *self, const epca_board *board, const epca_row *row) {
    size_t lanes = board->spec.lanes, state_count = board->spec.system->state_count;
    size_t start = row->cell * lanes, end = start + row->length * lanes, wrap = (lanes - 1) / 64;
    for (size_t word = start / 64; 64 * word < end; word++) {
        const uint8_t *bits = board->now + 8 * word;
        uint64_t one = epca_load_word(bits), several = 0;
        for (size_t state = 1; state < state_count; state++) {
            uint64_t allowed = epca_load_word(bits + state * board->plane_bytes);
            several |= one & allowed;
            one |= allowed;
        }
        if (!several) continue;
        several &= epca_low_bits(end - 64 * word);
        if (word == start / 64) several &= ~epca_low_bits(start % 64);
        self->unsettled[word & wrap] |= several;
        self->unknown += (uint64_t)__builtin_popcountll(several);
    }
    self->total += end - start;
}

void epca_census_take(epca_census *self, const epca_board *board, const epca_window *window) {
    *self = (epca_census){0};
    for (size_t i = 0; !window && i < board->rows.count; i++)
        count_row(self, board, &board->rows.items[i]);
    for (size_t i = 0; window && i < window->runs.count; i++) {
        for (epca_run run = window->runs.items[i]; run.length > 0;) {
            epca_row row = epca_board_take(board, &run);
            count_row(self, board, &row);
        }
    }
    for (size_t half = 32; half >= board->spec.lanes; half /= 2)
        self->unsettled[0] =
            (self->unsettled[0] | self->unsettled[0] >> half) & epca_low_bits(half);
}
