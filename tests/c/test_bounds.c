/* Every method on one shared random field, beside plain scalar twins of the tighter ones.
 *
 * The twins read the throws and the boundary off a board, for one lane. They then try every word
 * that the blocks allow, and follow every configuration. */
#include "support.h"

#include "domain/bound.h"
#include "engine/engine.h"
#include "engine/members.h"

enum { MOST_CELLS = 8, MOST_WORDS = 81, MOST_CONFIGURATIONS = 256, STEPS = 20, MARGIN = 16 };

typedef struct {
    epca_system system;
    epca_board boards[EPCA_BOUND_COUNT];
    epca_engine engines[EPCA_BOUND_COUNT];
    int cells;
    size_t lane, configuration_count;
    bool has_planted_fault;
    /* Each row of cells has a margin on both sides. */
    uint8_t configurations[MOST_CONFIGURATIONS][MOST_CELLS + 2 * MARGIN];
    bool words[EPCA_BOUND_COUNT][MOST_CELLS + 2 * MARGIN][MOST_WORDS];
    size_t wrong, tighter;
} field;

static bool is_ring(const field *self) {
    return self->system.shape == EPCA_ON_TORUS;
}

static int wrapped(const field *self, int cell) {
    return is_ring(self) ? (int)epca_modulo(cell, self->cells) : cell;
}

static bool is_inner(const field *self, int cell) {
    return wrapped(self, cell) >= 0 && wrapped(self, cell) < self->cells;
}

static bool is_on_board(const field *self, int cell) {
    epca_point point = {{0, 0, wrapped(self, cell)}};
    return epca_bounds_contain(&self->system.padded, &(epca_bounds){point, point});
}

static size_t bit_of(const field *self, epca_bound bound, int cell) {
    const epca_board *board = &self->boards[bound];
    return epca_board_take(board, &(epca_run){{{0, 0, cell}}, 1}).cell * board->spec.lanes +
           self->lane;
}

static uint64_t read_planes(const field *self, epca_bound bound, int cell, size_t first,
                            size_t count) {
    uint64_t planes = 0;
    for (size_t i = 0; i < count; i++)
        planes |= (uint64_t)epca_bit(epca_board_plane(&self->boards[bound], first + i),
                                     bit_of(self, bound, cell))
                  << i;
    return planes;
}

static uint64_t allowed_states(const field *self, epca_bound bound, int cell) {
    return read_planes(self, bound, cell, 0, self->system.state_count);
}

static uint8_t true_state(const field *self, epca_bound bound, int cell) {
    return (uint8_t)read_planes(self, bound, cell,
                                epca_first_trajectory_plane(self->boards[bound].format),
                                epca_digits_for(self->system.state_count));
}

/* The latest step's map at a cell, on a row of letters that points at it. */
static uint8_t new_state(const field *self, int cell, const uint8_t *row) {
    if (!is_inner(self, cell))
        return is_on_board(self, cell) ? true_state(self, EPCA_OF_CELLS, cell) : 0;
    const epca_kind *kind = &self->system.kinds.items[EPCA_INNER_KIND];
    const epca_board *board = &self->boards[EPCA_OF_CONFIGURATIONS];
    uint32_t outcome =
        outcome_of(&kind->die, epca_board_plane(board, epca_first_map_plane(board->format)),
                   board->plane_bytes, bit_of(self, EPCA_OF_CONFIGURATIONS, cell));
    uint8_t inputs[8];
    for (size_t i = 0; i < kind->sites.count; i++)
        inputs[i] = row[kind->sites.items[i].at[EPCA_LAST_AXIS]];
    return (uint8_t)local_map(&kind->coupling, inputs,
                              (outcome + self->has_planted_fault) % kind->die.outcome_count);
}

static size_t power(size_t base, int exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

static void spell(size_t word, size_t states, uint8_t *letters, int length) {
    for (int i = length; i-- > 0; word /= states) letters[i] = (uint8_t)(word % states);
}

static size_t word_at(const uint8_t *letters, size_t states, int length) {
    return length == 0 ? 0 : word_at(letters, states, length - 1) * states + letters[length - 1];
}

/* ---- The twins ---- */

static void step_block(const field *self, epca_bound bound, int cell, bool *made) {
    size_t states = self->system.state_count;
    int length = (int)bound + 1, low = (int)self->system.reach.low.at[EPCA_LAST_AXIS];
    int span = (int)self->system.reach.high.at[EPCA_LAST_AXIS] - low;
    for (size_t word = 0; word < power(states, span + length); word++) {
        uint8_t room[3 * MARGIN] = {0}, *letters = room + MARGIN, image[4];
        spell(word, states, letters + low, span + length);
        bool is_allowed = true;
        for (int at = low; at <= low + span; at++)
            is_allowed &= self->words[bound][MARGIN + wrapped(self, cell + at)]
                                     [word_at(letters + at, states, length)];
        for (int i = 0; is_allowed && i < length; i++)
            image[i] = new_state(self, cell + i, letters + i);
        if (is_allowed) made[word_at(image, states, length)] = true;
    }
}

static void check_blocks(field *self, epca_bound bound) {
    const epca_format *format = self->boards[bound].format;
    size_t per_letter = format->word_count / format->state_count;
    bool made[MOST_CELLS + 2 * MARGIN][MOST_WORDS] = {{false}};
    for (int cell = -MARGIN; cell < self->cells + MARGIN; cell++) {
        if (cell != wrapped(self, cell) || !is_on_board(self, cell)) continue;
        if (is_inner(self, cell)) step_block(self, bound, cell, made[MARGIN + cell]);
        uint64_t first_letters = 0;
        for (size_t word = 0; word < format->word_count; word++) {
            made[MARGIN + cell][word] |=
                !is_inner(self, cell) && word / per_letter == new_state(self, cell, NULL);
            first_letters |= (uint64_t)made[MARGIN + cell][word] << word / per_letter;
            if (is_on_board(self, cell + (int)bound))
                self->wrong += made[MARGIN + cell][word] !=
                               read_planes(self, bound, cell, format->state_count + word, 1);
        }
        self->wrong += first_letters != allowed_states(self, bound, cell);
    }
    memcpy(self->words[bound], made, sizeof made);
}

/* On a box, the list begins after the first step, when the boundary is known. */
static void check_configurations(field *self, int step) {
    uint64_t held[MOST_CELLS] = {0};
    for (size_t i = 0; i < self->configuration_count; i++) {
        uint8_t *row = self->configurations[i] + MARGIN, made[MOST_CELLS + 2 * MARGIN] = {0};
        for (int cell = -MARGIN; cell < self->cells + MARGIN; cell++)
            row[cell] = row[wrapped(self, cell)];
        for (int cell = -MARGIN; cell < self->cells + MARGIN; cell++) {
            bool waits = !is_ring(self) && step == 0 && is_inner(self, cell);
            made[MARGIN + cell] =
                waits ? row[cell] : new_state(self, cell, row + wrapped(self, cell));
        }
        memcpy(self->configurations[i], made, sizeof made);
        for (int cell = 0; cell < self->cells; cell++) held[cell] |= (uint64_t)1 << row[cell];
    }
    for (int cell = 0; cell < self->cells; cell++) {
        uint64_t allowed = allowed_states(self, EPCA_OF_CONFIGURATIONS, cell);
        /* The board's own envelope has had the first step too. */
        self->wrong += is_ring(self) ? allowed != held[cell] : (allowed & ~held[cell]) != 0;
    }
}

/* All bounds hold the same trajectory, and each lies within the one before. */
static void check_agreement(field *self) {
    for (int cell = 0; cell < self->cells; cell++) {
        uint8_t state = true_state(self, EPCA_OF_CELLS, cell);
        for (epca_bound bound = EPCA_OF_PAIRS; bound < EPCA_BOUND_COUNT; bound++) {
            uint64_t allowed = allowed_states(self, bound, cell);
            bool starts_late = bound == EPCA_OF_CONFIGURATIONS && !is_ring(self);
            uint64_t looser = allowed_states(self, starts_late ? EPCA_OF_CELLS : bound - 1, cell);
            self->wrong += true_state(self, bound, cell) != state || !(allowed >> state & 1) ||
                           (allowed & ~looser);
            self->tighter += allowed != looser;
        }
    }
}

/* ---- Trials ---- */

static void set_up(field *self, uint64_t *state) {
    size_t states = random_below(state, 4) ? 2 : 3,
           lanes = (size_t[]){1, 8, 32, 64}[random_below(state, 4)];
    table rule = random_table(state, states, 1 + random_below(state, 5 - states));
    epca_model *model = lattice_model(state, 1, &rule);
    self->cells = 3 + (int)random_below(state, states == 2 ? MOST_CELLS - 2 : 3);
    epca_domain domain = {.kind = random_below(state, 2) ? EPCA_TORUS : EPCA_BOX,
                          .region = {1, {0}, {self->cells - 1}}};
    compile_system(&self->system, model, &domain, (epca_layout)random_below(state, 2));
    epca_model_free(model);
    epca_stream stream = {.seed = random_word(state)};
    for (epca_bound bound = 0; bound < EPCA_BOUND_COUNT; bound++) {
        epca_board_spec spec = {.system = &self->system,
                                .lanes = lanes,
                                .tracking = EPCA_WITH_TRAJECTORY,
                                .bound = bound};
        assert_int_equal(epca_bound_compile(&self->system, bound, NULL), EPCA_OK);
        assert_int_equal(epca_board_init(&self->boards[bound], &spec, NULL), EPCA_OK);
        assert_int_equal(epca_engine_init(&self->engines[bound], &self->system,
                                          kernel_at((int)random_below(state, KERNEL_COUNT)), 1,
                                          NULL),
                         EPCA_OK);
        epca_engine_seed(&self->engines[bound], stream);
    }
    self->lane = random_below(state, lanes);
    self->configuration_count = power(states, self->cells);
    for (size_t i = 0; i < self->configuration_count; i++)
        spell(i, states, self->configurations[i] + MARGIN, self->cells);
    memset(self->words, true, sizeof self->words);
}

static size_t count_faults(uint64_t seed, int trials, bool has_planted_fault) {
    size_t wrong = 0, tighter = 0;
    for (int trial = 0; trial < trials; trial++) {
        field self = {.has_planted_fault = has_planted_fault};
        set_up(&self, &seed);
        for (int step = 0; step < STEPS; step++) {
            for (epca_bound bound = 0; bound < EPCA_BOUND_COUNT; bound++)
                assert_int_equal(epca_engine_step(&self.engines[bound], &self.boards[bound], NULL),
                                 EPCA_OK);
            epca_members_project(&self.boards[EPCA_OF_CONFIGURATIONS]);
            for (epca_bound bound = EPCA_OF_PAIRS; bound <= EPCA_OF_QUADRUPLES; bound++)
                check_blocks(&self, bound);
            check_configurations(&self, step);
            check_agreement(&self);
        }
        for (epca_bound bound = 0; bound < EPCA_BOUND_COUNT; bound++) {
            epca_engine_free(&self.engines[bound]);
            epca_board_free(&self.boards[bound]);
        }
        epca_system_free(&self.system);
        wrong += self.wrong, tighter += self.tighter;
    }
    assert_int_not_equal(tighter, 0);
    return wrong;
}

TEST(the_methods_agree_with_their_twins_and_each_other) {
    assert_int_equal(count_faults(1, 200, false), 0);
}

TEST(a_planted_fault_is_caught) {
    assert_int_not_equal(count_faults(2, 20, true), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_methods_agree_with_their_twins_and_each_other),
        cmocka_unit_test(a_planted_fault_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
