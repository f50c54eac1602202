#include "simulate/meter.h"

epca_status epca_meter_init(epca_meter *self, const epca_problem *problem, const epca_board *board,
                            const epca_observable *observables, size_t count, epca_error *error) {
    *self = (epca_meter){problem, board, .dials = EPCA_NEW(epca_dial, count)};
    if (!self->dials) return EPCA_NO_MEMORY(error);
    size_t most_parts = 0;
    for (size_t i = 0; i < count; i++) {
        const epca_observable *observable = &observables[i];
        epca_probe *probes = EPCA_NEW(epca_probe, observable->parts.count);
        if (!probes) return EPCA_NO_MEMORY(error);
        self->dials[self->dial_count++] = (epca_dial){observable, .probes = probes};
        for (size_t part = 0; part < observable->parts.count; part++)
            EPCA_TRY(
                epca_probe_init(&probes[part], &observable->parts.items[part].total, board, error));
        most_parts = EPCA_MAX(most_parts, observable->parts.count);
    }
    self->totals = EPCA_NEW(int64_t, most_parts * board->spec.lanes);
    return self->totals ? EPCA_OK : EPCA_NO_MEMORY(error);
}

void epca_meter_free(epca_meter *self) {
    for (size_t i = 0; i < self->dial_count; i++) {
        epca_dial *dial = &self->dials[i];
        for (size_t part = 0; part < dial->observable->parts.count; part++)
            epca_probe_free(&dial->probes[part]);
        free(dial->probes);
        epca_observer_free(&dial->observer);
    }
    free(self->dials);
    free(self->scratch.memory);
    free(self->totals);
    free(self->letters);
    epca_readout_free(&self->readout);
}

/* ---- Letters ---- */

/* Spells the envelope's letters in binary digits, in the planes that the next step will overwrite.
 */
static void view_envelope(epca_meter *self) {
    const epca_board *board = self->board;
    size_t states = board->format->state_count, digits = epca_digits_for(states + 1);
    self->view_format = (epca_format){.state_count = states + 1, .is_unbounded = true};
    self->view = *board;
    self->view.spec.tracking = EPCA_WITH_TRAJECTORY;
    self->view.format = &self->view_format;
    self->view.plane_count = digits;
    self->view.now = board->next;
    for (size_t at = 0; at < board->plane_bytes; at += 8) {
        uint64_t some = 0, several = 0, spelt[8] = {0};
        for (size_t state = 0; state < states; state++) {
            uint64_t allowed = epca_load_word(epca_board_plane(board, state) + at);
            several |= some & allowed;
            some |= allowed;
            for (size_t digit = 0; digit < digits; digit++)
                if (state >> digit & 1) spelt[digit] |= allowed;
        }
        for (size_t digit = 0; digit < digits; digit++)
            epca_store_word(epca_board_plane(&self->view, digit) + at,
                            states >> digit & 1 ? spelt[digit] | several : spelt[digit] & ~several);
    }
}

epca_status epca_meter_load_letters(epca_meter *self, epca_error *error) {
    const epca_problem *problem = self->problem;
    if (!self->letters) {
        EPCA_TRY(epca_readout_init(&self->readout, &problem->window,
                                   problem->system.state_count + problem->shows_unknown,
                                   self->board->spec.lanes, error));
        self->letters = EPCA_NEW(uint8_t, self->readout.stride + 8);
        if (!self->letters) return EPCA_NO_MEMORY(error);
    }
    if (problem->shows_unknown) view_envelope(self);
    epca_readout_load(&self->readout, problem->shows_unknown ? &self->view : self->board);
    return EPCA_OK;
}

const uint8_t *epca_meter_letters(epca_meter *self, size_t lane) {
    epca_readout_lane(&self->readout, lane, self->letters);
    return self->letters;
}

/* ---- Values ---- */

static epca_status total_part(epca_meter *self, const epca_dial *dial, size_t part,
                              const epca_selection *selection, epca_engine *engine,
                              epca_error *error) {
    int64_t *totals = self->totals + part * self->board->spec.lanes;
    if (dial->probes[part].is_usable) {
        EPCA_TRY(epca_probe_measure(&dial->probes[part], self->board, engine, &self->scratch,
                                    totals, error));
        if (selection->lanes[selection->count - 1] >= selection->count)
            for (size_t i = 0; i < selection->count; i++) totals[i] = totals[selection->lanes[i]];
        return EPCA_OK;
    }
    EPCA_TRY(epca_meter_load_letters(self, error));
    for (size_t i = 0; i < selection->count; i++)
        epca_total_measure(&dial->observable->parts.items[part].total,
                           epca_meter_letters(self, selection->lanes[i]), 1, &totals[i]);
    return EPCA_OK;
}

epca_status epca_meter_measure(epca_meter *self, size_t observable, const epca_selection *selection,
                               epca_engine *engine, double *values, epca_error *error) {
    if (selection->count == 0) return EPCA_OK;
    epca_dial *dial = &self->dials[observable];
    for (size_t part = 0; part < dial->observable->parts.count; part++)
        EPCA_TRY(total_part(self, dial, part, selection, engine, error));
    return epca_observable_join(dial->observable, &dial->observer, self->totals,
                                self->board->spec.lanes, selection->count, values, error);
}
