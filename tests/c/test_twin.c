/* A step of the engine against a plain scalar twin, on the same random choices.
 *
 * The twin finds each neighbour by its coordinates, and takes the image of its inputs' sets by
 * trying every word that they allow. */
#include "support.h"

#include "engine/engine.h"
#include "engine/update.h"

typedef struct {
    epca_state_set allowed;
    uint32_t state;
} letter;

typedef struct {
    const epca_system *system;
    epca_board board;
    epca_bounds frame;  /* before the step */
    letter *letters;    /* by cell of that frame, then by lane */
    uint32_t *outcomes; /* by bit of the board */
    bool has_planted_fault;
    size_t wrong, loose;
} twin;

static size_t bit_at(const epca_board *board, epca_point cell, size_t lane) {
    return epca_board_take(board, &(epca_run){cell, 1}).cell * board->spec.lanes + lane;
}

static epca_point cell_at(const epca_bounds *bounds, size_t index) {
    size_t length = (size_t)epca_bounds_side(bounds, EPCA_LAST_AXIS);
    epca_point cell = epca_bounds_row_start(bounds, index / length);
    cell.at[EPCA_LAST_AXIS] += (int64_t)(index % length);
    return cell;
}

static letter read_letter(const epca_board *board, size_t bit) {
    size_t state_count = board->spec.system->state_count;
    uint64_t planes = 0;
    for (size_t plane = 0; plane < board->plane_count; plane++)
        planes |= (uint64_t)epca_bit(epca_board_plane(board, plane), bit) << plane;
    return (letter){planes & epca_all_states(state_count), (uint32_t)(planes >> state_count)};
}

static void scatter_letters(twin *self, uint64_t *state) {
    size_t lanes = self->board.spec.lanes, state_count = self->system->state_count;
    bool wraps = self->system->shape == EPCA_ON_TORUS;
    self->frame = wraps ? self->system->cells : self->board.frame;
    size_t count = (size_t)epca_bounds_volume(&self->frame) * lanes;
    self->letters = EPCA_NEW(letter, count);
    for (size_t i = 0; i < count; i++) {
        letter *own = &self->letters[i];
        own->state = (uint32_t)random_below(state, state_count);
        own->allowed = (epca_state_set)1 << own->state;
        if (random_below(state, 3) == 0)
            own->allowed |= random_word(state) & epca_all_states(state_count);
        size_t bit = bit_at(&self->board, cell_at(&self->frame, i / lanes), i % lanes);
        uint64_t planes = own->allowed | (uint64_t)own->state << state_count;
        for (size_t plane = 0; plane < self->board.plane_count; plane++)
            epca_put_bit(epca_board_plane(&self->board, plane), bit, planes >> plane & 1);
    }
    epca_wrap_torus(&self->board);
}

static void replay_throws(twin *self, const epca_stream *stream) {
    epca_worker *worker = epca_worker_new(self->system, kernel_at(0));
    epca_worker_seed(worker, stream);
    self->outcomes = EPCA_NEW(uint32_t, 8 * self->board.plane_bytes);
    for (size_t i = 0; i < self->board.slices.count; i++) {
        epca_slice slice = self->board.slices.items[i];
        epca_planes throw =
            epca_worker_throw(worker, epca_board_die_number(&self->board, slice.kind),
                              epca_thrown_bytes(&self->board, &slice));
        for (size_t bit = 0; bit < slice.line_count * EPCA_LINE_BITS; bit++)
            self->outcomes[slice.line * EPCA_LINE_BITS + bit] = outcome_of(
                &self->system->kinds.items[slice.kind].die, throw.first, throw.stride, bit);
    }
    epca_worker_free(worker);
}

static epca_state_set image(const epca_coupling *coupling, const letter *letters, uint32_t outcome,
                            uint8_t *word, size_t input) {
    if (input == epca_coupling_input_count(coupling))
        return (epca_state_set)1 << local_map(coupling, word, outcome);
    epca_state_set states = 0;
    for (word[input] = 0; word[input] < coupling->state_count; word[input]++)
        if (letters[input].allowed >> word[input] & 1)
            states |= image(coupling, letters, outcome, word, input + 1);
    return states;
}

static void check_cell(twin *self, const epca_kind *kind, const epca_point *sites, epca_point from,
                       epca_point cell) {
    size_t lanes = self->board.spec.lanes;
    for (size_t lane = 0; lane < lanes; lane++) {
        letter letters[32] = {{0}};
        uint8_t word[32] = {0};
        for (size_t i = 0; i < epca_coupling_input_count(&kind->coupling); i++) {
            epca_point site = sites[i];
            for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) site.at[axis] += from.at[axis];
            /* Off a torus, only a site that the rule ignores can be outside the frame. */
            letters[i] = self->letters[epca_bounds_index(&self->frame,
                                                         epca_bounds_wrap(&self->frame, site)) *
                                           lanes +
                                       lane];
            word[i] = (uint8_t)letters[i].state;
        }
        size_t bit = bit_at(&self->board, cell, lane);
        uint32_t outcome =
            (self->outcomes[bit] + self->has_planted_fault) % kind->die.outcome_count;
        letter made = read_letter(&self->board, bit);
        if (self->board.spec.tracking == EPCA_WITH_TRAJECTORY)
            self->wrong += made.state != local_map(&kind->coupling, word, outcome);
        epca_state_set expected = image(&kind->coupling, letters, outcome, word, 0);
        bool is_known = true;
        for (size_t i = 0; i < epca_coupling_input_count(&kind->coupling); i++)
            is_known &= __builtin_popcountll(letters[i].allowed) == 1;
        self->wrong += (expected & ~made.allowed) || (is_known && made.allowed != expected);
        self->loose += made.allowed != expected;
    }
}

static void check_cells(twin *self) {
    const epca_system *system = self->system;
    const epca_kind *kinds = system->kinds.items;
    for (size_t i = 0; i < self->board.rows.count; i++) {
        epca_row row = self->board.rows.items[i];
        for (size_t j = 0; j < row.length; j++, row.start.at[EPCA_LAST_AXIS]++) {
            if (system->shape != EPCA_ON_LIST) {
                check_cell(self, kinds, kinds->sites.items, row.start, row.start);
                continue;
            }
            uint32_t cell = system->list.groups.items[i].members[j];
            const epca_kind *kind = &kinds[system->list.kind_of[cell]];
            epca_point sites[32] = {{{0}}};
            for (size_t k = 0; k < epca_coupling_input_count(&kind->coupling); k++)
                sites[k].at[EPCA_LAST_AXIS] = epca_sources_of(system, cell)[k];
            check_cell(self, kind, sites, (epca_point){{0}}, (epca_point){{0, 0, cell}});
        }
    }
}

static epca_domain random_domain(uint64_t *state, int dimension, size_t lanes) {
    epca_domain domain = {.kind = dimension ? (epca_domain_kind)random_below(state, 3)
                                            : EPCA_NATURAL_DOMAIN,
                          .region.dimension = dimension};
    for (int axis = 0; axis < dimension; axis++) {
        domain.region.low[axis] = (int64_t)random_below(state, 5) - 2;
        size_t most =
            axis == dimension - 1 ? 2 + 1500 / lanes / (size_t)(dimension * dimension) : 4;
        domain.region.high[axis] = domain.region.low[axis] + (int64_t)random_below(state, most);
    }
    return domain;
}

/* Frees the model. */
static twin step_both(uint64_t *state, epca_model *model, bool has_planted_fault) {
    int dimension = epca_model_dimension(model);
    size_t lanes = (size_t[]){1, 1, 8, 16, 64, 256, 1024}[random_below(state, 7)];
    epca_domain domain = random_domain(state, dimension, lanes);
    epca_system system;
    compile_system(&system, model, &domain, (epca_layout)random_below(state, 2));
    epca_board_spec spec = {.system = &system,
                            .lanes = epca_lanes_for(&system, lanes),
                            .tracking = EPCA_WITH_TRAJECTORY};
    epca_window window = {0};
    epca_cone cone;
    if (system.shape == EPCA_ON_LATTICE) {
        epca_bounds apex;
        assert_int_equal(epca_bounds_from_region(&domain.region, dimension, "window", &apex, NULL),
                         EPCA_OK);
        assert_int_equal(epca_window_add(&window, &apex, NULL), EPCA_OK);
        epca_cone_init(&cone, &system, &window);
        spec.cone = &cone, spec.depth = 1 + random_below(state, 2);
    }
    if (spec.cone || random_below(state, 3) == 0) spec.tracking = EPCA_ENVELOPE_ALONE;

    twin self = {.system = &system, .has_planted_fault = has_planted_fault};
    epca_engine engine;
    epca_stream stream = {.seed = random_word(state)};
    assert_int_equal(epca_board_init(&self.board, &spec, NULL), EPCA_OK);
    assert_int_equal(epca_engine_init(&engine, &system,
                                      kernel_at((int)random_below(state, KERNEL_COUNT)), 1, NULL),
                     EPCA_OK);
    scatter_letters(&self, state);
    epca_engine_seed(&engine, stream);
    assert_int_equal(epca_engine_step(&engine, &self.board, NULL), EPCA_OK);
    replay_throws(&self, &stream);
    check_cells(&self);

    free(self.letters);
    free(self.outcomes);
    epca_engine_free(&engine);
    epca_board_free(&self.board);
    epca_window_free(&window);
    epca_system_free(&system);
    epca_model_free(model);
    return (twin){.wrong = self.wrong, .loose = self.loose};
}

static void assert_same(twin result) {
    assert_int_equal(result.wrong, 0);
    assert_int_equal(result.loose, 0);
}

TEST(tables_give_the_exact_image) {
    uint64_t state = 1;
    for (int trial = 0; trial < 200; trial++) {
        size_t state_count = 2 + random_below(&state, 4);
        table rule =
            random_table(&state, state_count, random_below(&state, state_count == 2 ? 6 : 4));
        assert_same(step_both(&state, lattice_model(&state, 1 + trial % 3, &rule), false));
    }
}

TEST(listed_cells_give_the_exact_image) {
    uint64_t state = 2;
    for (int trial = 0; trial < 60; trial++) {
        size_t state_count = 2 + random_below(&state, 3),
               cell_count = 2 + random_below(&state, trial % 2 ? 6 : 90);
        assert_same(step_both(&state, listed_model(&state, state_count, cell_count), false));
    }
}

TEST(counts_of_two_states_give_the_exact_image) {
    uint64_t state = 3;
    for (int trial = 0; trial < 60; trial++)
        assert_same(step_both(
            &state, counting_model(&state, 1 + trial % 2, 2, 1 + (size_t)trial % 15), false));
}

TEST(counts_of_more_states_bound_the_image) {
    uint64_t state = 4;
    for (int trial = 0; trial < 60; trial++) {
        size_t degree = 1 + (size_t)trial % 12;
        twin result = step_both(
            &state, counting_model(&state, 1 + trial % 2, 3 + random_below(&state, 2), degree),
            false);
        assert_int_equal(result.wrong, 0);
        if (degree <= 8) assert_int_equal(result.loose, 0);
    }
}

TEST(a_planted_fault_is_caught) {
    uint64_t state = 5;
    table rule = {.state_count = 2, .degree = 1, .row_count = 2, .weights = {{1, 2}, {3, 1}}};
    for (int dimension = 1; dimension <= 3; dimension++)
        assert_int_not_equal(step_both(&state, lattice_model(&state, dimension, &rule), true).wrong,
                             0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_give_the_exact_image),
        cmocka_unit_test(listed_cells_give_the_exact_image),
        cmocka_unit_test(counts_of_two_states_give_the_exact_image),
        cmocka_unit_test(counts_of_more_states_bound_the_image),
        cmocka_unit_test(a_planted_fault_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
