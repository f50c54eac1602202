/* The elimination of Grassmann, Taksar and Heyman. It never subtracts, so every probability gets a
 * small relative error, however stiff the chain is. */
#include "solve/move.h"
#include "solve/roster.h"
#include "solve/wide.h"

#include <float.h>

enum { OPERATIONS_PER_ENTRY = 16 };

typedef struct {
    const epca_balance *balance;
    epca_roster roster;
    epca_wide *chances, *matrix;
    size_t pivot;
    epca_wide leaving; /* the pivot's chance of a move to an earlier row */
} elimination;

static epca_wide *row_of(const elimination *self, size_t row) {
    return self->matrix + row * self->roster.count;
}

static void fill_row(elimination *self, size_t row) {
    const epca_chain *chain = self->balance->chain;
    epca_wide *entries = row_of(self, row), partial[EPCA_MAX_DRAWS + 1] = {EPCA_WIDE_ONE};
    for (size_t i = 0; i < self->roster.count; i++) entries[i] = EPCA_WIDE_ZERO;
    epca_move move;
    epca_move_first(&move, chain, self->roster.members[row]);
    do {
        for (size_t draw = move.changed; draw < chain->draw_count; draw++)
            partial[draw + 1] =
                epca_wide_times(partial[draw], self->chances[epca_move_chance(&move, draw)]);
        epca_wide *entry = &entries[self->roster.rows[epca_move_target(&move)]];
        *entry = epca_wide_plus(*entry, partial[chain->draw_count]);
    } while (epca_move_next(&move));
}

/* By halves, so that a term is rounded 12 times at most. */
static epca_wide total_of(const epca_wide *terms, size_t count) {
    if (count == 1) return terms[0];
    return epca_wide_plus(total_of(terms, count / 2),
                          total_of(terms + count / 2, count - count / 2));
}

/* Sends the row's moves to the pivot on to where they next leave it. */
static void bypass_pivot(void *context, size_t row, unsigned member) {
    (void)member;
    const elimination *self = context;
    size_t pivot = self->pivot;
    epca_wide *restrict entries = row_of(self, row);
    const epca_wide *restrict onward = row_of(self, pivot);
    if (entries[pivot].digits == 0) return;
    epca_wide visits = entries[pivot] = epca_wide_over(entries[pivot], self->leaving);
    for (size_t i = 0; i < pivot; i++)
        if (onward[i].digits)
            entries[i] = epca_wide_plus(entries[i], epca_wide_times(visits, onward[i]));
}

static void substitute(const elimination *self, epca_wide *weights, double *probabilities) {
    size_t count = self->roster.count;
    weights[0] = EPCA_WIDE_ONE;
    for (size_t k = 1; k < count; k++) {
        weights[k] = EPCA_WIDE_ZERO;
        for (size_t i = 0; i < k; i++)
            weights[k] =
                epca_wide_plus(weights[k], epca_wide_times(weights[i], row_of(self, i)[k]));
    }
    epca_wide total = total_of(weights, count);
    for (size_t k = 0; k < count; k++)
        probabilities[self->roster.members[k]] =
            epca_wide_to_double(epca_wide_over(weights[k], total));
}

/* The measure of a chain of k states is a ratio of sums of products of k - 1 entries (the Markov
 * chain tree theorem), so d roundings in each entry count as 2 k d in each probability. A pivot
 * rounds an entry 15 times, and substitution adds fewer than 5 k^2 + 40 k roundings. */
static double error_bound(const elimination *self) {
    const epca_chain *chain = self->balance->chain;
    double count = (double)self->roster.count, entry_roundings = 3 * (double)chain->draw_count;
    double boundaries = 1;
    for (size_t i = 0; i < epca_chain_boundary_count(chain); i++)
        boundaries *= __builtin_popcountll(chain->supports.items[0]);
    return count * (20 * count + 40 + 2 * (entry_roundings + boundaries)) * EPCA_WIDE_ROUNDING +
           DBL_EPSILON;
}

static epca_status eliminate(elimination *self, epca_measure *measure, epca_error *error) {
    const epca_chain *chain = self->balance->chain;
    epca_crew *crew = self->balance->crew;
    EPCA_TRY(
        epca_roster_init(&self->roster, self->balance, "elimination", sizeof(epca_wide), error));
    size_t count = self->roster.count;
    self->chances = EPCA_NEW(epca_wide, chain->chances.count);
    self->matrix = EPCA_NEW(epca_wide, (count + 1) * count); /* the last row is for the answer */
    if (!self->chances || !self->matrix) return EPCA_NO_MEMORY(error);
    for (size_t i = 0; i < chain->chances.count; i++)
        self->chances[i] = epca_wide_from_rational(chain->chances.items[i].low);
    epca_crew_begin(crew, "building the matrix", count);
    for (size_t row = 0; row < count; row++) {
        fill_row(self, row);
        EPCA_TRY(epca_crew_end_step(crew, error));
    }
    epca_crew_begin(crew, "eliminating", count);
    for (self->pivot = count - 1; self->pivot > 0; self->pivot--) {
        self->leaving = total_of(row_of(self, self->pivot), self->pivot);
        EPCA_TRY(epca_crew_share(crew, self->pivot, OPERATIONS_PER_ENTRY * self->pivot,
                                 bypass_pivot, self, error));
        EPCA_TRY(epca_crew_end_step(crew, error));
    }
    substitute(self, row_of(self, count), measure->probabilities);
    measure->error = error_bound(self);
    return EPCA_OK;
}

epca_status epca_solve_by_elimination(const epca_balance *balance, epca_measure *measure,
                                      epca_error *error) {
    elimination self = {.balance = balance};
    epca_status status = eliminate(&self, measure, error);
    free(self.roster.rows);
    free(self.chances);
    free(self.matrix);
    return status;
}
