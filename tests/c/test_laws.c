/* Couplings and dice have the laws that they should, in exact arithmetic and in throws. */
#include "support.h"

#include "engine/worker.h"

#include <math.h>

enum { MODELS = 150 };

/* The documented precision of a probability. */
#define TOLERANCE (EPCA_CERTAIN >> 100)

static void random_system(uint64_t *state, int trial, table *rule, epca_model **model,
                          epca_system *system) {
    size_t state_count = 2 + random_below(state, 4);
    *rule = random_table(state, state_count, random_below(state, state_count == 2 ? 6 : 4));
    *model = lattice_model(state, 1, rule);
    compile_system(system, *model, &(epca_domain){0}, trial % 2 ? EPCA_ORDERED : EPCA_GATHERED);
}

static void inputs_of_row(const epca_model *model, const epca_kind *kind, const table *rule,
                          size_t row, uint8_t *inputs) {
    for (size_t i = rule->degree; i-- > 0; row /= rule->state_count)
        for (size_t input = 0; input < kind->sites.count; input++)
            if (!memcmp(&kind->sites.items[input], &model->cells[0].neighbors[i].site,
                        sizeof(epca_point)))
                inputs[input] = (uint8_t)(row % rule->state_count);
}

static size_t count_wrong_chances(const epca_model *model, const epca_kind *kind,
                                  const table *rule) {
    size_t wrong = 0;
    for (size_t row = 0; row < rule->row_count; row++) {
        uint8_t inputs[8] = {0};
        inputs_of_row(model, kind, rule, row, inputs);
        epca_weight masses[MOST_STATES] = {0};
        for (uint32_t outcome = 0; outcome < kind->coupling.weights.count; outcome++)
            masses[local_map(&kind->coupling, inputs, outcome)] +=
                kind->coupling.weights.items[outcome];
        unsigned total = 0;
        for (size_t s = 0; s < rule->state_count; s++) total += rule->weights[row][s];
        for (size_t s = 0; s < rule->state_count; s++) {
            epca_weight exact = EPCA_CERTAIN / EPCA_MAX(total, 1) * rule->weights[row][s];
            wrong += exact == 0 ? masses[s] != 0
                                : masses[s] + TOLERANCE < exact || masses[s] > exact + TOLERANCE;
        }
    }
    return wrong;
}

TEST(a_coupling_gives_each_row_its_law) {
    uint64_t state = 1;
    for (int trial = 0; trial < MODELS; trial++) {
        table rule;
        epca_model *model;
        epca_system system;
        random_system(&state, trial, &rule, &model, &system);
        epca_kind *kind = system.kinds.items;
        assert_int_equal(count_wrong_chances(model, kind, &rule), 0);
        kind->coupling.weights.items[0] += 4 * TOLERANCE; /* a planted bias of 2^-98 */
        assert_int_not_equal(count_wrong_chances(model, kind, &rule), 0);
        epca_system_free(&system);
        epca_model_free(model);
    }
}

/* Runs a level on every face, and returns the number of ties. */
static size_t count_faces(const epca_die *die, const epca_level *level, size_t *faces) {
    const epca_program *program = &level->program;
    uint8_t *values = EPCA_NEW(uint8_t, epca_program_slot_count(program)),
            *outputs = values + program->inputs.count;
    size_t ties = 0;
    for (size_t face = 0; face >> program->inputs.count == 0; face++) {
        for (size_t i = 0; i < program->inputs.count; i++) values[i] = face >> i & 1;
        for (size_t i = 0; i < program->gates.count; i++) {
            epca_gate gate = program->gates.items[i];
            values[gate.output] =
                gate.table >> (4 * values[gate.inputs[0]] + 2 * values[gate.inputs[1]] +
                               values[gate.inputs[2]]) &
                1;
        }
        size_t drawn = 0;
        for (unsigned digit = 0; digit < die->digits; digit++)
            drawn |= (size_t)outputs[digit] << digit;
        bool is_tie = level->has_ties && outputs[die->digits];
        assert_true(is_tie ? drawn == 0 : drawn < die->drawn_count);
        ties += is_tie;
        faces[drawn] += !is_tie;
    }
    free(values);
    return ties;
}

/* Works back from the last level to the exact chance of one drawn outcome. */
static void chance_of(const epca_die *die, size_t drawn, size_t *const *faces, const size_t *ties,
                      mpq_ptr chance) {
    mpq_t term;
    mpq_init(term);
    mpq_set_ui(chance, 1, 1);
    if (die->level_count > 0 && die->levels[die->level_count - 1].has_ties) {
        epca_rational_set_int128(
            chance, (epca_int128)(die->last_ends[drawn] - (drawn ? die->last_ends[drawn - 1] : 0)));
        epca_rational_set_int128(term, (epca_int128)die->last_ends[die->drawn_count - 1]);
        mpq_div(chance, chance, term);
    }
    for (size_t level = die->level_count; level-- > 0;) {
        mpq_set_ui(term, ties[level], 1);
        mpq_mul(chance, chance, term);
        mpq_set_ui(term, faces[level][drawn], 1);
        mpq_add(chance, chance, term);
        mpq_div_2exp(chance, chance, die->levels[level].program.inputs.count);
    }
    mpq_clear(term);
}

static void assert_die_is_exact(const epca_die *die, const epca_weight *weights) {
    size_t *faces[EPCA_MAX_LEVELS] = {0}, ties[EPCA_MAX_LEVELS] = {0};
    for (size_t level = 0; level < die->level_count; level++) {
        faces[level] = EPCA_NEW(size_t, die->drawn_count);
        ties[level] = count_faces(die, &die->levels[level], faces[level]);
        assert_true(8 * ties[level] <= (size_t)1 << die->levels[level].program.inputs.count);
    }
    mpq_t chance, expected;
    mpq_inits(chance, expected, NULL);
    for (size_t outcome = 0; outcome < die->outcome_count; outcome++) {
        size_t mirror = die->outcome_count - 1 - outcome;
        chance_of(die, die->is_mirrored ? EPCA_MIN(outcome, mirror) : outcome, faces, ties, chance);
        mpq_mul_2exp(chance, chance, die->is_mirrored && mirror != outcome ? 119 : 120);
        epca_rational_set_int128(expected, (epca_int128)weights[outcome]);
        assert_true(mpq_equal(chance, expected));
    }
    mpq_clears(chance, expected, NULL);
    for (size_t level = 0; level < die->level_count; level++) free(faces[level]);
}

TEST(a_die_has_exactly_its_weights) {
    uint64_t state = 2;
    for (int trial = 0; trial < MODELS; trial++) {
        size_t count = 1 + random_below(&state, trial % 10 ? 9 : 100);
        epca_weight weights[100] = {0};
        bool is_symmetric = trial % 3 == 0;
        unsigned coarseness = trial % 4 == 1 ? 110 : 0;
        epca_weight left = EPCA_CERTAIN;
        for (size_t i = 0; i < (is_symmetric ? (count - 1) / 2 : count - 1); i++) {
            epca_weight noise = (epca_weight)random_word(&state) << 64 | random_word(&state);
            weights[i] = noise % (EPCA_CERTAIN / count) >> random_below(&state, 4) * 9 >>
                         coarseness << coarseness;
            if (is_symmetric) weights[count - 1 - i] = weights[i];
            left -= weights[i] << is_symmetric;
        }
        if (is_symmetric && count % 2 == 0) weights[count / 2 - 1] = left /= 2;
        weights[is_symmetric ? count / 2 : count - 1] = left;
        epca_die die;
        assert_int_equal(epca_die_init(&die, weights, count, NULL), EPCA_OK);
        assert_die_is_exact(&die, weights);
        epca_die_free(&die);
    }
}

/* Pearson's statistic for pairs of throws `lag` lanes apart. */
static double pair_score(const epca_system *system, const double *chances, size_t lag) {
    enum { SLICES = 400, LINES = 32, LANES = LINES * EPCA_LINE_BITS, OUTCOMES = 3 };
    const epca_die *die = &system->kinds.items[0].die;
    epca_worker *worker = epca_worker_new(system, kernel_at(KERNEL_COUNT - 1));
    epca_worker_seed(worker, &(epca_stream){.seed = lag});
    double counts[OUTCOMES][OUTCOMES] = {{0}}, statistic = 0;
    for (int slice = 0; slice < SLICES; slice++) {
        epca_planes throw = epca_worker_throw(worker, 0, LINES * EPCA_LINE_BYTES);
        for (size_t lane = 0; lane < LANES; lane++)
            if (!(lane & lag))
                counts[outcome_of(die, throw.first, throw.stride, lane)]
                      [outcome_of(die, throw.first, throw.stride, lane + lag)]++;
    }
    for (int i = 0; i < OUTCOMES * OUTCOMES; i++) {
        double expected = chances[i / OUTCOMES] * chances[i % OUTCOMES] * SLICES * LANES / 2;
        statistic += pow(counts[i / OUTCOMES][i % OUTCOMES] - expected, 2) / expected;
    }
    epca_worker_free(worker);
    return statistic;
}

TEST(throws_are_independent_and_fit_their_weights) {
    const double limit =
        42.7; /* chi-squared with 8 degrees of freedom passes it once in a million */
    epca_model *model =
        parse_model("states: [0, 1, 2]\nneighbors: []\ntable: {'': [0.37, 0.06, 0.57]}");
    epca_system system;
    compile_system(&system, model, &(epca_domain){0}, EPCA_ORDERED);
    for (size_t lag = 1; lag <= 4096; lag *= 8)
        assert_true(pair_score(&system, (double[]){0.37, 0.06, 0.57}, lag) < limit);
    assert_true(pair_score(&system, (double[]){0.369, 0.061, 0.57}, 1) > limit);

    /* The lanes that are drawn one by one are too rare to see, unless a die has one level only. */
    epca_kind *kind = system.kinds.items;
    size_t levels = kind->die.level_count, faces[3] = {0};
    double ties = (double)count_faces(&kind->die, &kind->die.levels[0], faces), chances[3];
    const epca_weight *ends = kind->die.last_ends;
    for (int i = 0; i < 3; i++)
        chances[i] = ldexp((double)faces[i] +
                               ties * (double)(ends[i] - (i ? ends[i - 1] : 0)) / (double)ends[2],
                           -(int)kind->die.levels[0].program.inputs.count);
    kind->die.level_count = 1;
    assert_true(pair_score(&system, chances, 1) < limit);
    kind->die.level_count = levels;
    epca_system_free(&system);
    epca_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coupling_gives_each_row_its_law),
        cmocka_unit_test(a_die_has_exactly_its_weights),
        cmocka_unit_test(throws_are_independent_and_fit_their_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
