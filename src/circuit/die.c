#include "circuit/die.h"

#include <string.h>

enum {
    TIE_DIGITS = 3,    /* at most 1 face in 2^3 ties */
    WORTH_NO_TIES = 4, /* extra random bits that cost less than a further level */
    MOST_DIGITS = 28
};

/* Weights, with a total that stays divisible by any number of faces. */
typedef struct {
    epca_weight *weights, total;
    size_t count;
} remainders;

static uint32_t count_ties(const remainders *left, unsigned digits) {
    uint32_t ties = 1U << digits;
    epca_weight face = left->total >> digits;
    for (size_t i = 0; i < left->count; i++)
        if (left->weights[i] >= face) ties -= (uint32_t)(left->weights[i] / face);
    return ties;
}

static unsigned choose_digits(const remainders *left) {
    unsigned digits = 0;
    while ((uint64_t)count_ties(left, digits) << TIE_DIGITS > 1U << digits) digits++;
    for (unsigned more = digits; more <= digits + WORTH_NO_TIES && more <= MOST_DIGITS; more++)
        if (count_ties(left, more) == 0) return more;
    return digits;
}

/* Deals out the faces, and leaves the remainders. */
static epca_status build_level(epca_level *self, unsigned outcome_digits, remainders *left,
                               epca_error *error) {
    unsigned digits = choose_digits(left);
    epca_weight face_weight = left->total >> digits;
    epca_logic logic;
    epca_logic_init(&logic);
    epca_numeral face = epca_input_numeral(&logic, 0, 1U << digits);
    epca_signal outputs[MOST_DIGITS + 1] = {EPCA_LOW};
    uint32_t dealt = 0;
    for (size_t outcome = 0, previous = 0; outcome <= left->count; outcome++) {
        bool is_tie = outcome == left->count;
        uint32_t faces = is_tie ? 0 : (uint32_t)(left->weights[outcome] / face_weight);
        if (!is_tie && faces == 0) continue;
        size_t code = is_tie ? 0 : outcome;
        epca_signal reached = epca_not(epca_below(&logic, &face, dealt));
        for (unsigned i = 0; i < outcome_digits; i++)
            if ((code ^ previous) >> i & 1) outputs[i] = epca_xor(&logic, outputs[i], reached);
        if (is_tie) outputs[outcome_digits] = reached;
        if (!is_tie) left->weights[outcome] -= faces * face_weight;
        dealt += faces;
        previous = code;
    }
    left->total -= dealt * face_weight;
    self->has_ties = left->total > 0;
    epca_status status =
        epca_logic_compile(&logic, outputs, outcome_digits + self->has_ties, &self->program, error);
    epca_logic_free(&logic);
    return status;
}

static void rescale(remainders *self) {
    unsigned shift = 0;
    while (self->total << shift < EPCA_CERTAIN) shift++;
    self->total <<= shift;
    for (size_t i = 0; i < self->count; i++) self->weights[i] <<= shift;
}

static bool reads_the_same_backwards(const epca_weight *weights, size_t count) {
    for (size_t i = 0; i < count / 2; i++)
        if (weights[i] != weights[count - 1 - i]) return false;
    return count > 1;
}

epca_status epca_die_init(epca_die *self, const epca_weight *weights, size_t count,
                          epca_error *error) {
    bool is_mirrored = reads_the_same_backwards(weights, count);
    size_t drawn = is_mirrored ? (count + 1) / 2 : count;
    *self = (epca_die){.outcome_count = (uint32_t)count,
                       .is_mirrored = is_mirrored,
                       .drawn_count = (uint32_t)drawn,
                       .digits = epca_digits_for(drawn),
                       .last_ends = EPCA_NEW(epca_weight, drawn)};
    if (!self->last_ends) return EPCA_NO_MEMORY(error);
    remainders left = {self->last_ends, EPCA_CERTAIN, drawn};
    for (size_t i = 0; i < drawn; i++)
        left.weights[i] = is_mirrored && i < count / 2 ? 2 * weights[i] : weights[i];
    while (drawn > 1 && left.total > 0 && self->level_count < EPCA_MAX_LEVELS) {
        rescale(&left);
        EPCA_TRY(build_level(&self->levels[self->level_count++], self->digits, &left, error));
    }
    for (size_t i = 1; i < drawn; i++) self->last_ends[i] += self->last_ends[i - 1];
    return EPCA_OK;
}

void epca_die_free(epca_die *self) {
    for (size_t i = 0; i < self->level_count; i++) epca_program_free(&self->levels[i].program);
    free(self->last_ends);
}

epca_signal epca_die_below(const epca_die *self, epca_logic *logic, uint32_t bound) {
    epca_numeral drawn = epca_input_numeral(logic, 0, self->drawn_count);
    if (!self->is_mirrored) return epca_below(logic, &drawn, bound);
    epca_signal from_top = epca_input(logic, self->digits);
    if (2 * bound <= self->outcome_count)
        return epca_and(logic, epca_not(from_top), epca_below(logic, &drawn, bound));
    return epca_not(
        epca_and(logic, from_top, epca_below(logic, &drawn, self->outcome_count - bound)));
}
