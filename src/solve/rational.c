/* The balance equations in whole numbers. Each configuration's moves are scaled to coprime weights,
 * and its unknown is its probability over their total. The first equation follows from the others,
 * and gives way to one that fixes the first unknown. */
#include "solve/dixon.h"
#include "solve/move.h"
#include "solve/roster.h"

typedef struct {
    const epca_balance *balance;
    epca_roster roster;
    mpz_t *chances; /* times their common denominator */
    mpz_t *partial; /* products of the first k draws' chances */
    mpz_t *matrix, *totals, *solution;
} equations;

/* Returns the binary digits of the common denominator. */
static size_t scale_chances(equations *self) {
    const epca_chain *chain = self->balance->chain;
    mpz_t common;
    mpz_init_set_ui(common, 1);
    for (size_t i = 0; i < chain->chances.count; i++)
        mpz_lcm(common, common, mpq_denref(chain->chances.items[i].low));
    for (size_t i = 0; i < chain->chances.count; i++) {
        mpz_divexact(self->chances[i], common, mpq_denref(chain->chances.items[i].low));
        mpz_mul(self->chances[i], self->chances[i], mpq_numref(chain->chances.items[i].low));
    }
    size_t bits = mpz_sizeinbase(common, 2);
    mpz_clear(common);
    return bits;
}

static void fill_column(equations *self, size_t own) {
    const epca_chain *chain = self->balance->chain;
    size_t count = self->roster.count;
    mpz_t *column = self->matrix + own * count, *partial = self->partial;
    mpz_set_ui(partial[0], 1);
    epca_move move;
    epca_move_first(&move, chain, self->roster.members[own]);
    do {
        for (size_t draw = move.changed; draw < chain->draw_count; draw++)
            mpz_mul(partial[draw + 1], partial[draw], self->chances[epca_move_chance(&move, draw)]);
        mpz_ptr entry = column[self->roster.rows[epca_move_target(&move)]];
        mpz_add(entry, entry, partial[chain->draw_count]);
    } while (epca_move_next(&move));
    mpz_ptr divisor = partial[0];
    mpz_set_ui(divisor, 0);
    for (size_t i = 0; i < count; i++) mpz_gcd(divisor, divisor, column[i]);
    for (size_t i = 0; i < count; i++) {
        mpz_divexact(column[i], column[i], divisor);
        mpz_add(self->totals[own], self->totals[own], column[i]);
    }
    mpz_sub(column[own], column[own], self->totals[own]);
    mpz_set_ui(column[0], own == 0);
}

static epca_status write_fractions(equations *self, epca_measure *measure, epca_error *error) {
    size_t count = self->roster.count;
    if (!EPCA_RESERVE(&measure->fractions, count)) return EPCA_NO_MEMORY(error);
    mpz_ptr mass = self->partial[0];
    mpz_set_ui(mass, 0);
    for (size_t i = 0; i < count; i++) mpz_addmul(mass, self->solution[i], self->totals[i]);
    for (size_t i = 0; i < count; i++) {
        mpq_ptr fraction = &measure->fractions.items[measure->fractions.count++];
        mpq_init(fraction);
        mpz_mul(mpq_numref(fraction), self->solution[i], self->totals[i]);
        mpz_set(mpq_denref(fraction), mass);
        mpq_canonicalize(fraction);
        measure->probabilities[self->roster.members[i]] = epca_rational_to_double(fraction);
        EPCA_TRY(epca_crew_check(self->balance->crew, error));
    }
    measure->error = 0;
    return EPCA_OK;
}

static epca_status solve(equations *self, epca_measure *measure, epca_error *error) {
    enum { ENTRY_BYTES = 64, COPIES = 8 }; /* the answer can have as many digits as the matrix */
    const epca_balance *balance = self->balance;
    self->chances = epca_integers_new(balance->chain->chances.count);
    self->partial = epca_integers_new(EPCA_MAX_DRAWS + 1);
    if (!self->chances || !self->partial) return EPCA_NO_MEMORY(error);
    double bits = (double)(scale_chances(self) * balance->chain->draw_count);
    EPCA_TRY(epca_roster_init(&self->roster, balance, "exact fractions",
                              ENTRY_BYTES + COPIES * bits / 8, error));
    size_t count = self->roster.count;
    self->matrix = epca_integers_new(count * count);
    self->totals = epca_integers_new(count);
    self->solution = epca_integers_new(count);
    if (!self->matrix || !self->totals || !self->solution) return EPCA_NO_MEMORY(error);
    epca_crew_begin(balance->crew, "building the matrix", count);
    for (size_t i = 0; i < count; i++) {
        fill_column(self, i);
        EPCA_TRY(epca_crew_end_step(balance->crew, error));
    }
    EPCA_TRY(epca_dixon(self->matrix, count, balance->crew, self->solution, error));
    return write_fractions(self, measure, error);
}

epca_status epca_solve_by_lifting(const epca_balance *balance, epca_measure *measure,
                                  epca_error *error) {
    equations self = {.balance = balance};
    epca_status status = solve(&self, measure, error);
    size_t count = self.roster.count;
    free(self.roster.rows);
    epca_integers_free(self.chances, balance->chain->chances.count);
    epca_integers_free(self.partial, EPCA_MAX_DRAWS + 1);
    epca_integers_free(self.matrix, count * count);
    epca_integers_free(self.totals, count);
    epca_integers_free(self.solution, count);
    return status;
}
