/* The longer word is read a letter at a time, as by an automaton. Its state is the last few letters
 * and the new letters made so far, and a signal says whether that state can be reached. */
#include "circuit/blocks.h"

#include <math.h>

typedef struct {
    epca_logic logic;
    const epca_line_rule *rule;
    const epca_format *format;
    uint32_t *laws; /* by word of the rule's span */
} automaton;

/* Signals by tail of the word read, then by word made. */
typedef struct {
    epca_signal *reached;
    size_t tail_count, made_count;
} layer;

static size_t remembered(const epca_line_rule *rule, size_t block_length) {
    return EPCA_MAX(rule->span, block_length - 1);
}

static size_t words_of(const epca_line_rule *rule, size_t length) {
    return length == 0 ? 1 : rule->coupling->state_count * words_of(rule, length - 1);
}

double epca_blocks_size(const epca_line_rule *rule, size_t block_length) {
    return pow(rule->coupling->state_count,
               (double)(remembered(rule, block_length) + 1 + block_length));
}

epca_format epca_blocks_format(const epca_line_rule *rule, size_t block_length) {
    const epca_coupling *coupling = rule->coupling;
    return (epca_format){.state_count = coupling->state_count,
                         .block_length = block_length,
                         .word_count = words_of(rule, block_length),
                         .map_count =
                             coupling->laws.count * epca_digits_for(coupling->state_count)};
}

static void find_laws(automaton *self) {
    const epca_line_rule *rule = self->rule;
    const epca_coupling *coupling = rule->coupling;
    for (size_t word = 0; word < words_of(rule, rule->span + 1); word++) {
        uint8_t inputs[EPCA_MAX_NEIGHBORS + 1] = {0};
        for (size_t i = 0; i < epca_coupling_input_count(coupling); i++) {
            size_t place = (size_t)(rule->sites[i].at[EPCA_MAX_DIMENSION - 1] - rule->first);
            if (place > rule->span) continue; /* the rule ignores it */
            inputs[i] =
                (uint8_t)(word / words_of(rule, rule->span - place) % coupling->state_count);
        }
        uint32_t law = (uint32_t)(epca_coupling_law(coupling, inputs) - coupling->decisions.items);
        while (coupling->laws.items[self->laws[word]] != law) self->laws[word]++;
    }
}

/* Whether the word read up to the letter at `end` is allowed, and makes this new letter. */
static epca_signal can_read(automaton *self, size_t end, size_t word, uint32_t letter) {
    const epca_format *format = self->format;
    size_t planes = epca_first_trajectory_plane(format), span = self->rule->span;
    epca_signal allowed = EPCA_HIGH;
    if (end + 1 >= format->block_length)
        allowed = epca_input(&self->logic, (end + 1 - format->block_length) * planes +
                                               format->state_count + word % format->word_count);
    if (end < span) return allowed;
    size_t law = self->laws[word % words_of(self->rule, span + 1)];
    epca_numeral made = epca_input_numeral(&self->logic,
                                           (end - span) * planes + epca_first_map_plane(format) +
                                               law * epca_digits_for(format->state_count),
                                           (uint32_t)format->state_count);
    return epca_and(&self->logic, allowed, epca_equals(&self->logic, &made, letter));
}

static void read_letter(automaton *self, size_t end, const layer *from, const layer *to) {
    size_t states = self->format->state_count, letters = to->made_count / from->made_count;
    memset(to->reached, 0, to->tail_count * to->made_count * sizeof *to->reached);
    for (size_t tail = 0; tail < from->tail_count; tail++) {
        for (uint32_t letter = 0; letter < letters; letter++) {
            epca_signal way = EPCA_LOW;
            for (size_t word = tail * states; word < (tail + 1) * states; word++) {
                way = epca_or(&self->logic, way, can_read(self, end, word, letter));
                /* Where the next state forgets the letter read, its ways are joined first. */
                if (to->tail_count == 1 && word + 1 < (tail + 1) * states) continue;
                epca_signal *targets =
                    &to->reached[word % to->tail_count * to->made_count + letter];
                for (size_t made = 0; made < from->made_count; made++) {
                    epca_signal so_far = from->reached[tail * from->made_count + made];
                    targets[made * letters] = epca_or(&self->logic, targets[made * letters],
                                                      epca_and(&self->logic, so_far, way));
                }
                way = EPCA_LOW;
            }
        }
    }
}

/* Returns the outputs, which lie somewhere in `room`. */
static const epca_signal *read_word(automaton *self, epca_signal *room, size_t layer_size) {
    const epca_line_rule *rule = self->rule;
    size_t states = self->format->state_count, length = rule->span + self->format->block_length;
    layer from = {room + states, 1, 1}, to = {room + 2 * states + layer_size, 0, 0};
    from.reached[0] = EPCA_HIGH;
    for (size_t end = 0; end < length; end++) {
        size_t kept = EPCA_MIN(end + 1, remembered(rule, self->format->block_length));
        to.tail_count = end + 1 < length ? words_of(rule, kept) : 1;
        to.made_count = end < rule->span ? 1 : from.made_count * states;
        read_letter(self, end, &from, &to);
        layer done = to;
        to = from, from = done;
    }
    epca_signal *outputs = from.reached - states;
    for (size_t word = 0; word < from.made_count; word++) {
        epca_signal *first_letter = &outputs[word * states / from.made_count];
        *first_letter = epca_or(&self->logic, *first_letter, from.reached[word]);
    }
    return outputs;
}

epca_status epca_compile_blocks(const epca_line_rule *rule, const epca_format *format,
                                epca_program *program, epca_error *error) {
    size_t layer_size = words_of(rule, remembered(rule, format->block_length)) * format->word_count;
    automaton self = {
        .rule = rule, .format = format, .laws = EPCA_NEW(uint32_t, words_of(rule, rule->span + 1))};
    epca_signal *room = EPCA_NEW(epca_signal, 2 * (format->state_count + layer_size));
    const epca_signal *outputs = NULL;
    epca_logic_init(&self.logic);
    if (self.laws && room) {
        find_laws(&self);
        outputs = read_word(&self, room, layer_size);
    } else {
        self.logic.status = EPCA_SYSTEM_ERROR;
    }
    epca_status status =
        epca_logic_compile(&self.logic, outputs, epca_first_map_plane(format), program, error);
    epca_logic_free(&self.logic);
    free(self.laws);
    free(room);
    return status;
}
