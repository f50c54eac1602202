#include "solve/roster.h"

#include "solve/move.h"

#include <math.h>

#define MOST_MOVES 0x1p31

double epca_roster_moves(const epca_balance *balance) {
    if (balance->class_size > EPCA_MAX_ROWS) return INFINITY;
    double moves = 0;
    for (epca_configuration at = 0; at < balance->chain->configuration_count; at++)
        if (balance->is_recurrent[at]) moves += epca_move_guess_count(balance->chain, at);
    return moves;
}

epca_status epca_roster_init(epca_roster *self, const epca_balance *balance, const char *method,
                             double entry_bytes, epca_error *error) {
    *self = (epca_roster){0};
    double size = (double)balance->class_size, moves = epca_roster_moves(balance);
    if (size > EPCA_MAX_ROWS)
        return EPCA_REFUSE(error, "%.0f recurrent configurations are past the limit of %d for %s",
                           size, EPCA_MAX_ROWS, method);
    if (moves > MOST_MOVES)
        return EPCA_REFUSE(
            error, "the box and its boundary have %.3g moves, past the limit of 2^31 for %s", moves,
            method);
    EPCA_TRY(epca_problem_check_memory(balance->problem, size * size * entry_bytes, error));
    self->rows = EPCA_NEW(uint16_t, balance->chain->configuration_count);
    if (!self->rows) return EPCA_NO_MEMORY(error);
    for (epca_configuration at = 0; at < balance->chain->configuration_count; at++) {
        if (!balance->is_recurrent[at]) continue;
        self->rows[at] = (uint16_t)self->count;
        self->members[self->count++] = at;
    }
    return EPCA_OK;
}
