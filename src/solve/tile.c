#include "solve/tile.h"

#include "solve/odometer.h"

/* ---- Maps ---- */

/* Counts each target's terms in `ends` or, once those hold their starts, writes the terms. */
static void visit_terms(epca_tile_map *self, const epca_chain *chain, size_t draw,
                        const epca_odometer *odometer) {
    epca_mileage at = {0};
    do {
        uint32_t law = epca_chain_law(chain, draw, at.values);
        uint8_t state = at.values[chain->cell_count + draw];
        if (!(chain->supports.items[law] >> state & 1)) continue;
        size_t place = self->ends[at.places[1]]++;
        if (self->terms)
            self->terms[place] = (epca_tile_term){(uint32_t)at.places[0],
                                                  (uint32_t)(law * chain->state_count + state)};
    } while (epca_odometer_advance(odometer, &at));
}

bool epca_tile_map_init(epca_tile_map *self, const epca_schedule *schedule, const epca_pass *pass,
                        size_t position, epca_direction direction) {
    bool is_backward = direction == EPCA_BACKWARD;
    epca_variables source = schedule->live[position + is_backward] & pass->touched,
                   target = schedule->live[position + !is_backward] & pass->touched;
    *self = (epca_tile_map){.target_count = (size_t)epca_schedule_entries(schedule, target)};
    self->ends = EPCA_NEW(size_t, self->target_count);
    if (!self->ends) return false;
    epca_odometer odometer;
    epca_odometer_init(&odometer, schedule->chain, source | target, source, target);
    visit_terms(self, schedule->chain, schedule->order[position], &odometer);
    size_t total = 0;
    for (size_t i = 0; i < self->target_count; i++) {
        size_t length = self->ends[i];
        self->longest_sum = EPCA_MAX(self->longest_sum, length);
        self->ends[i] = total;
        total += length;
    }
    self->terms = EPCA_NEW(epca_tile_term, total);
    if (self->terms) visit_terms(self, schedule->chain, schedule->order[position], &odometer);
    return self->terms;
}

void epca_tile_map_free(epca_tile_map *self) {
    free(self->ends);
    free(self->terms);
}

/* ---- Arithmetic ---- */

void *epca_tile_weights(const epca_chain *chain, epca_arithmetic arithmetic) {
    void *weights = calloc(chain->chances.count, arithmetic);
    mpq_t one;
    mpq_init(one);
    epca_rational_set_int128(one, (epca_int128)EPCA_FIXED_ONE);
    for (size_t i = 0; weights && i < chain->chances.count; i++) {
        mpq_srcptr chance = chain->chances.items[i].low;
        if (arithmetic == EPCA_IN_DOUBLES) ((double *)weights)[i] = epca_rational_to_double(chance);
        if (arithmetic == EPCA_IN_FIXED_POINT)
            ((epca_fixed *)weights)[i] = (epca_fixed)epca_rational_to_scaled(chance, one);
    }
    mpq_clear(one);
    return weights;
}

static inline epca_fixed fixed_times(epca_fixed a, epca_fixed b) {
    epca_fixed a_high = a >> 64, b_high = b >> 64;
    return 4 * (a_high * b_high + (a_high * (uint64_t)b >> 64) + (b_high * (uint64_t)a >> 64));
}

/* Each of these three makes one line from its terms. */

static void sum_sets(const epca_tile_term *term, const epca_tile_term *end, const uint8_t *source,
                     uint8_t *line) {
    uint8_t sums[EPCA_TILE_LANES] = {0};
    for (; term < end; term++)
        for (size_t lane = 0; lane < EPCA_TILE_LANES; lane++)
            sums[lane] |= source[(size_t)term->source * EPCA_TILE_LANES + lane];
    memcpy(line, sums, sizeof sums);
}

static void sum_doubles(const epca_tile_term *term, const epca_tile_term *end,
                        const double *weights, const double *source, double *line) {
    typedef double pair __attribute__((vector_size(2 * sizeof(double)), aligned(8), may_alias));
    enum { PAIRS = EPCA_TILE_LANES / 2 };
    pair sums[PAIRS] = {{0}};
    for (; term < end; term++) {
        const pair *values = (const pair *)source + (size_t)term->source * PAIRS;
        for (size_t i = 0; i < PAIRS; i++) sums[i] += weights[term->chance] * values[i];
    }
    for (size_t i = 0; i < PAIRS; i++) ((pair *)line)[i] = sums[i];
}

static void sum_fixed(const epca_tile_term *first, const epca_tile_term *end,
                      const epca_fixed *weights, const epca_fixed *source, epca_fixed *line) {
    for (size_t lane = 0; lane < EPCA_TILE_LANES; lane++) line[lane] = 0;
    for (const epca_tile_term *term = first; term < end; term++) {
        epca_fixed weight = weights[term->chance];
        for (size_t lane = 0; lane < EPCA_TILE_LANES; lane++)
            line[lane] +=
                fixed_times(weight, source[(size_t)term->source * EPCA_TILE_LANES + lane]);
    }
}

void epca_tile_map_apply(const epca_tile_map *self, epca_arithmetic arithmetic, const void *weights,
                         const void *source, void *target) {
    const epca_tile_term *first = self->terms;
    for (size_t i = 0; i < self->target_count; i++) {
        const epca_tile_term *end = self->terms + self->ends[i];
        void *line = (char *)target + i * EPCA_TILE_LANES * arithmetic;
        switch (arithmetic) {
        case EPCA_IN_SETS: sum_sets(first, end, source, line); break;
        case EPCA_IN_DOUBLES: sum_doubles(first, end, weights, source, line); break;
        case EPCA_IN_FIXED_POINT: sum_fixed(first, end, weights, source, line); break;
        }
        first = end;
    }
}
