#include "estimate/total.h"

#include "engine/readout.h"

#include <math.h>

enum { TOTAL_BITS = 62, MOST_LINKS = 1 << 24 };

/* ---- Tabulating. A layer holds the nodes that some readings can lead to. ---- */

static epca_node layer_node(const epca_interner *layer, size_t index) {
    return *(const epca_node *)layer->keys.items[index].bytes;
}

/* The variable that the layer reads next, and its number of values; 1 if only leaves are left. */
static size_t next_reading(const epca_diagrams *diagrams, const epca_interner *layer,
                           uint32_t *variable) {
    size_t arity = 1;
    *variable = EPCA_NUMBER_LEAF;
    for (size_t i = 0; i < layer->keys.count; i++) {
        if (epca_node_variable(diagrams, layer_node(layer, i)) >= *variable) continue;
        *variable = epca_node_variable(diagrams, layer_node(layer, i));
        arity = epca_node_arity(diagrams, layer_node(layer, i));
    }
    return arity;
}

static bool link_layer(epca_total *self, const epca_diagrams *diagrams, uint32_t variable,
                       size_t arity, epca_interner *layer) {
    epca_interner next = {0};
    size_t start = self->links.count;
    bool linked = true;
    for (size_t i = 0; linked && i < layer->keys.count * arity; i++) {
        epca_node node = layer_node(layer, i / arity);
        if (epca_node_variable(diagrams, node) == variable)
            node = epca_node_children(diagrams, node)[i % arity];
        uint32_t index = epca_interner_add(&next, &node, sizeof node);
        linked = index != EPCA_NONE && EPCA_PUSH(&self->links, index);
    }
    size_t next_arity = next_reading(diagrams, &next, &variable);
    for (size_t i = start; next_arity > 1 && i < self->links.count; i++)
        self->links.items[i] = (uint32_t)(self->links.count + self->links.items[i] * next_arity);
    epca_interner_free(layer);
    *layer = next;
    return linked;
}

static epca_status link_layers(epca_total *self, const epca_pattern *pattern,
                               epca_interner *layer) {
    const epca_diagrams *diagrams = &pattern->scope.diagrams;
    epca_reading reading = {0};
    for (size_t arity; (arity = next_reading(diagrams, layer, &reading.variable)) > 1;) {
        if (self->links.count + layer->keys.count * arity > MOST_LINKS)
            return EPCA_REFUSE_AT(diagrams->error, &diagrams->subject,
                                  "this has too many distinct cases to compile");
        if (reading.variable >= EPCA_FIRST_CELL_VARIABLE)
            reading.cell = pattern->cells.items[reading.variable - EPCA_FIRST_CELL_VARIABLE];
        if (!EPCA_PUSH(&self->readings, reading) ||
            !link_layer(self, diagrams, reading.variable, arity, layer))
            return EPCA_NO_MEMORY(diagrams->error);
    }
    return EPCA_OK;
}

static void choose_scale(epca_total *self, const epca_diagrams *diagrams,
                         const epca_interner *leaves) {
    mpz_ptr common = mpq_numref(self->scale);
    double largest = 0;
    bool is_exact = true;
    for (size_t i = 0; i < leaves->keys.count; i++) {
        const epca_number *value = epca_node_number(diagrams, layer_node(leaves, i));
        largest = fmax(largest, fabs(epca_rational_to_double(value->low)));
        is_exact =
            is_exact && epca_number_is_exact(value) && mpz_sizeinbase(common, 2) <= TOTAL_BITS;
        if (is_exact) mpz_lcm(common, common, mpq_denref(value->low));
    }
    int bits;
    frexp(largest * epca_bounds_volume(&self->translates), &bits);
    if (is_exact && bits + (int)mpz_sizeinbase(common, 2) <= TOTAL_BITS) return;
    self->is_rounded = true;
    mpq_set_d(self->scale, ldexp(1, EPCA_MIN(TOTAL_BITS - bits, 1000)));
}

static bool are_opposite(const epca_number *a, const epca_number *b) {
    mpq_t low, high;
    mpq_inits(low, high, NULL);
    mpq_neg(low, b->high), mpq_neg(high, b->low);
    bool match = mpq_equal(a->low, low) && mpq_equal(a->high, high);
    mpq_clears(low, high, NULL);
    return match;
}

/* Rounded values can cancel by accident, unless they have one sign or one size. */
static bool is_zero_exact(const epca_total *self, const epca_diagrams *diagrams,
                          const epca_interner *leaves) {
    const epca_number *nonzero[2];
    size_t count = 0;
    for (size_t i = 0; i < leaves->keys.count; i++) {
        const epca_number *number = epca_node_number(diagrams, layer_node(leaves, i));
        if (epca_number_truth(number) == EPCA_FALSE) continue;
        if (self->values.items[i] == 0) return false;
        nonzero[count++ % 2] = number;
    }
    return self->least >= 0 || self->greatest <= 0 ||
           (count == 2 && self->least == -self->greatest && are_opposite(nonzero[0], nonzero[1]));
}

static epca_status scale_values(epca_total *self, epca_diagrams *diagrams,
                                const epca_interner *leaves) {
    for (size_t i = 0; i < leaves->keys.count; i++) {
        if (epca_diagrams_report_fault(diagrams, layer_node(leaves, i))) return diagrams->status;
        EPCA_TRY(epca_check_observed(epca_node_number(diagrams, layer_node(leaves, i)),
                                     &diagrams->subject, diagrams->error));
    }
    choose_scale(self, diagrams, leaves);
    int64_t translates = (int64_t)epca_bounds_volume(&self->translates);
    self->least = INT64_MAX, self->greatest = INT64_MIN;
    for (size_t i = 0; i < leaves->keys.count; i++) {
        const epca_number *number = epca_node_number(diagrams, layer_node(leaves, i));
        int64_t value = (int64_t)epca_rational_to_scaled(number->low, self->scale);
        if (!EPCA_PUSH(&self->values, value)) return EPCA_NO_MEMORY(diagrams->error);
        self->least = EPCA_MIN(self->least, value * translates);
        self->greatest = EPCA_MAX(self->greatest, value * translates);
    }
    self->is_zero_exact = is_zero_exact(self, diagrams, leaves);
    return EPCA_OK;
}

epca_status epca_check_observed(const epca_number *value, const epca_place *place,
                                epca_error *error) {
    if (!epca_number_is_sharp(value))
        return EPCA_REFUSE_AT(error, place,
                              "this compares irrational numbers too close to tell apart");
    if (fabs(epca_rational_to_double(value->low)) <= 1e100) return EPCA_OK;
    return EPCA_REFUSE_AT(error, place, "its value can pass the limit of 1e100");
}

void epca_total_init(epca_total *self, epca_pattern *pattern, epca_node root) {
    epca_diagrams *diagrams = &pattern->scope.diagrams;
    *self = (epca_total){.problem = pattern->problem,
                         .is_translated = pattern->is_translated,
                         .translates = pattern->translates};
    mpq_init(self->scale);
    mpq_set_ui(self->scale, 1, 1);
    epca_interner layer = {0};
    if (epca_interner_add(&layer, &root, sizeof root) == EPCA_NONE)
        (void)EPCA_DIAGRAMS_FAIL(diagrams, EPCA_NO_MEMORY(diagrams->error));
    if (!diagrams->status) diagrams->status = link_layers(self, pattern, &layer);
    if (!diagrams->status) diagrams->status = scale_values(self, diagrams, &layer);
    epca_interner_free(&layer);
}

void epca_total_free(epca_total *self) {
    free(self->readings.items);
    free(self->links.items);
    free(self->values.items);
    mpq_clear(self->scale);
}

/* ---- Measuring. Each loop runs along a line of positions: over samples, or over translates. ----
 */

/* Where a reading's cell is, at this translate. Shortens `run` to where that cell next wraps. */
static size_t place_of(const epca_total *self, const epca_reading *reading, epca_run *run) {
    if (!self->is_translated) return reading->place;
    const epca_bounds *window = &self->problem->bounds;
    epca_run cells =
        epca_run_wrap(window, (epca_run){epca_point_add(reading->cell, run->start), run->length});
    run->length = cells.length;
    return epca_bounds_index(window, cells.start);
}

/* Follows the links from `run.start`, moving `step` bytes for each position. A step of 1 moves
 * along the run, which may come back shorter. */
static size_t follow(const epca_total *self, const uint8_t *sample, size_t step, epca_run run,
                     uint32_t *positions) {
    const uint32_t *links = self->links.items;
    memset(positions, 0, run.length * sizeof *positions);
    for (const epca_reading *reading = self->readings.items;
         reading < self->readings.items + self->readings.count; reading++) {
        if (reading->variable < EPCA_FIRST_CELL_VARIABLE) {
            size_t value = (size_t)(run.start.at[reading->variable] -
                                    self->translates.low.at[reading->variable]);
            size_t slope = step == 1 && reading->variable == EPCA_LAST_AXIS;
            for (size_t i = 0; i < run.length; i++)
                positions[i] = links[positions[i] + value + i * slope];
            continue;
        }
        epca_run unwrapped = run;
        const uint8_t *states = sample + place_of(self, reading, &unwrapped);
        if (step == 1) run = unwrapped;
        for (size_t i = 0; i < run.length; i++)
            positions[i] = links[positions[i] + states[i * step]];
    }
    return run.length;
}

/* `each` may be NULL. */
static int64_t total_along(const epca_total *self, const uint8_t *sample, epca_run row,
                           double *each) {
    uint32_t positions[EPCA_TOTAL_BLOCK];
    int64_t total = 0;
    while (row.length > 0) {
        size_t done =
            follow(self, sample, 1, (epca_run){row.start, EPCA_MIN(row.length, EPCA_TOTAL_BLOCK)},
                   positions);
        for (size_t i = 0; i < done; i++) total += self->values.items[positions[i]];
        for (size_t i = 0; each && i < done; i++)
            *each++ = (double)self->values.items[positions[i]];
        row.start.at[EPCA_LAST_AXIS] += (int64_t)done;
        row.length -= done;
    }
    return total;
}

void epca_total_measure(const epca_total *self, const uint8_t *samples, size_t count,
                        int64_t *totals) {
    size_t stride = epca_sample_stride(&self->problem->window);
    size_t length = (size_t)epca_bounds_side(&self->translates, EPCA_LAST_AXIS);
    memset(totals, 0, count * sizeof *totals);
    for (size_t row = 0; row < epca_bounds_row_count(&self->translates); row++) {
        epca_point at = epca_bounds_row_start(&self->translates, row);
        if (2 * length > count) {
            for (size_t i = 0; i < count; i++)
                totals[i] += total_along(self, samples + i * stride, (epca_run){at, length}, NULL);
            continue;
        }
        for (size_t moved = 0; moved < length; moved++, at.at[EPCA_LAST_AXIS]++) {
            uint32_t positions[EPCA_TOTAL_BLOCK];
            follow(self, samples, stride, (epca_run){at, count}, positions);
            for (size_t i = 0; i < count; i++) totals[i] += self->values.items[positions[i]];
        }
    }
}

void epca_total_list(const epca_total *self, const uint8_t *sample, double *values) {
    size_t length = (size_t)epca_bounds_side(&self->translates, EPCA_LAST_AXIS);
    for (size_t row = 0; row < epca_bounds_row_count(&self->translates); row++)
        total_along(self, sample, (epca_run){epca_bounds_row_start(&self->translates, row), length},
                    values + row * length);
}
