#include "simulate/gauge.h"

typedef struct {
    epca_logic logic;
    const epca_total *total;
    const epca_board *board;
    /* Whether a position is reached. Those in the values come after those in the links. */
    epca_signal *reached;
    epca_words order; /* the positions that can be, layer by layer */
} compiler;

size_t epca_count_coordinates(const epca_total *total) {
    size_t count = 0;
    while (count < total->readings.count &&
           total->readings.items[count].variable < EPCA_FIRST_CELL_VARIABLE)
        count++;
    return count;
}

/* Whether a reading's cell holds each letter; returns the number of letters. */
static size_t read_letters(compiler *self, size_t reading, epca_signal *holds) {
    epca_logic *logic = &self->logic;
    uint32_t states = (uint32_t)self->board->format->state_count;
    size_t first_label = EPCA_FIRST_READING_LABEL + reading * self->board->plane_count;
    if (self->board->format->is_unbounded) {
        epca_numeral held = epca_input_numeral(logic, first_label, states);
        for (uint32_t state = 0; state < states; state++)
            holds[state] = epca_equals(logic, &held, state);
        return states;
    }
    holds[states] = EPCA_HIGH;
    for (uint32_t state = 0; state < states; state++) {
        holds[state] = EPCA_HIGH;
        for (uint32_t other = 0; other < states; other++)
            if (other != state)
                holds[state] =
                    epca_and(logic, holds[state], epca_not(epca_input(logic, first_label + other)));
        holds[states] = epca_and(logic, holds[states], epca_not(holds[state]));
    }
    return states + 1;
}

static void reach(compiler *self, size_t layer, uint32_t position, epca_signal when) {
    if (layer == self->total->readings.count) position += (uint32_t)self->total->links.count;
    if (when == EPCA_LOW) return;
    if (self->reached[position] == EPCA_LOW && !EPCA_PUSH(&self->order, position))
        self->logic.status = EPCA_SYSTEM_ERROR;
    self->reached[position] = epca_or(&self->logic, self->reached[position], when);
}

/* Returns where the positions of the values begin in the order. */
static size_t follow_links(compiler *self, uint32_t root) {
    size_t reading = epca_count_coordinates(self->total), done = 0;
    reach(self, reading, root, EPCA_HIGH);
    for (; reading < self->total->readings.count; reading++) {
        epca_signal holds[EPCA_MAX_STATES + 1];
        size_t letter_count = read_letters(self, reading, holds);
        for (size_t end = self->order.count; done < end; done++) {
            uint32_t position = self->order.items[done];
            const uint32_t *links = self->total->links.items + position;
            bool matters = memcmp(links, links + 1, (letter_count - 1) * sizeof *links) != 0;
            for (size_t letter = 0; letter < (matters ? letter_count : 1); letter++)
                reach(self, reading + 1, links[letter],
                      epca_and(&self->logic, self->reached[position],
                               matters ? holds[letter] : EPCA_HIGH));
        }
    }
    return done;
}

static int64_t value_at(const compiler *self, size_t index) {
    return self->total->values.items[self->order.items[index] - self->total->links.count];
}

/* One output for each binary digit of the excess over the least value; equal digits share one. */
static size_t choose_outputs(compiler *self, size_t first, epca_gauge *gauge,
                             epca_signal *outputs) {
    int64_t least = INT64_MAX;
    for (size_t i = first; i < self->order.count; i++) least = EPCA_MIN(least, value_at(self, i));
    gauge->base = (uint64_t)least;
    size_t count = 0;
    for (unsigned digit = 0; digit < 64; digit++) {
        epca_signal high = EPCA_LOW;
        for (size_t i = first; i < self->order.count; i++)
            if (((uint64_t)value_at(self, i) - gauge->base) >> digit & 1)
                high = epca_or(&self->logic, high, self->reached[self->order.items[i]]);
        if (high == EPCA_LOW) continue;
        high = epca_and(&self->logic, high, epca_input(&self->logic, EPCA_MASK_LABEL));
        size_t output = 0;
        while (output < count && outputs[output] != high) output++;
        outputs[output] = high;
        gauge->weights[output] += (uint64_t)1 << digit;
        count += output == count;
    }
    return count;
}

epca_status epca_gauge_init(epca_gauge *self, const epca_total *total, uint32_t root,
                            const epca_board *board, epca_error *error) {
    *self = (epca_gauge){0};
    compiler maker = {.total = total,
                      .board = board,
                      .reached = EPCA_NEW(epca_signal, total->links.count + total->values.count)};
    if (!maker.reached) return EPCA_NO_MEMORY(error);
    epca_logic_init(&maker.logic);
    epca_signal outputs[EPCA_LENGTH(self->weights)];
    size_t count = choose_outputs(&maker, follow_links(&maker, root), self, outputs);
    epca_status status = epca_logic_compile(&maker.logic, outputs, count, &self->program, error);
    epca_logic_free(&maker.logic);
    free(maker.reached);
    free(maker.order.items);
    return status;
}
