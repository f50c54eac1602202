/* Interval arithmetic against long doubles, and reckoned nodes against their exact laws. */
#include "engine/engine.h"
#include "support.h"

#include <fenv.h>
#include <math.h>

/* ---- Each operation encloses its value, and gives the same bits on each instruction set ---- */

static float random_real(uint64_t *state) {
    static const float SPECIAL[] = {0, 1, -1, 2, 0.5F, 88, -80, 1e-38F, 3e38F, -3e38F, 1e-44F};
    if (random_below(state, 4) == 0) return SPECIAL[random_below(state, EPCA_LENGTH(SPECIAL))];
    int exponent = random_below(state, 4) ? (int)random_below(state, 12) - 4
                                          : (int)random_below(state, 240) - 120;
    return ldexpf((float)(int32_t)random_word(state) * 0x1p-31F, exponent);
}

/* NaN where it has none. */
static long double true_value(epca_step_kind kind, long double a, long double b, long double c) {
    switch (kind) {
    case EPCA_RECKON_FLOOR: return floorl(a);
    case EPCA_RECKON_EXP: return expl(fminl(a, 1000));
    case EPCA_RECKON_LOG: return a > 0 ? logl(a) : NAN;
    case EPCA_RECKON_SUM: return a + b;
    case EPCA_RECKON_MAXIMUM: return fmaxl(a, b);
    case EPCA_RECKON_QUOTIENT: return b != 0 ? a / b : NAN;
    case EPCA_RECKON_IF: return a != 0 ? b : c;
    default: return a * b;
    }
}

static size_t count_escapes(epca_step_kind kind, epca_step_kind truth, uint64_t *state) {
    epca_step steps[] = {{0}, {0}, {0}, {kind, .operands = {0, 2, 4}}};
    epca_intervals intervals[KERNEL_COUNT][4];
    float values[3][EPCA_RECKONED_LANES];
    for (size_t i = 0; i < 3 * EPCA_RECKONED_LANES; i++) {
        size_t operand = i % 3, lane = i / 3;
        bool is_factor = kind == EPCA_RECKON_MULTIPLE && operand == 1;
        float value = values[operand][lane] =
            is_factor ? fabsf(random_real(state)) + 1e-30F : random_real(state);
        float other = is_factor || lane % 2    ? value
                      : random_below(state, 8) ? random_real(state)
                                               : copysignf(INFINITY, random_real(state));
        epca_intervals_fill(&intervals[0][operand], lane, 1,
                            (epca_span){-fminf(value, other), fmaxf(value, other)});
    }
    fesetround(FE_UPWARD);
    for (int i = KERNEL_COUNT; i-- > 0;) {
        memmove(intervals[i], intervals[0], 3 * sizeof **intervals);
        kernel_at(i)->reckoner->run(steps, (epca_extent){0, 4},
                                    (epca_extent){0, EPCA_RECKONED_LANES}, intervals[i]);
    }
    fesetround(FE_TONEAREST);
    for (int i = 1; i < KERNEL_COUNT; i++)
        assert_memory_equal(&intervals[i][3], &intervals[0][3], sizeof **intervals);
    size_t escapes = 0;
    for (size_t lane = 0; lane < EPCA_RECKONED_LANES; lane++) {
        long double value = true_value(truth, values[0][lane], values[1][lane], values[2][lane]);
        float low = -intervals[0][3].ends[0][lane], high = intervals[0][3].ends[1][lane];
        assert_true(low < INFINITY && high > -INFINITY);
        escapes += value < low || value > high;
        if (lane % 2 && fabsl(value) > 1e-3 && fabsl(value) < 1e30 &&
            fabsf(values[0][lane]) > 1e-30 && kind == truth)
            assert_true(high - low < 1e-5 * (1 + fabsl(value)));
    }
    return escapes;
}

TEST(operations_enclose_their_values) {
    uint64_t state = 1;
    for (epca_step_kind kind = EPCA_RECKON_FLOOR; kind <= EPCA_RECKON_IF; kind++)
        for (int trial = 0; trial < 300; trial++)
            assert_int_equal(count_escapes(kind, kind, &state), 0);
    assert_int_not_equal(count_escapes(EPCA_RECKON_SUM, EPCA_RECKON_MAXIMUM, &state), 0);
}

/* ---- A step of the engine ---- */

enum { NODES = 14, LANES = 16 };

static const char *const RULES[] = {
    "states: [-1, 1]\nparameters: {h: 0}\nlet: {f: weight(1) - weight(-1) + h}\n"
    "rule: [{probability: (1 + tanh(f / 2)) / 2, next: 1}, {next: -1}]",
    /* Sums of tenths tie often, and only exact arithmetic can tell. */
    "states: [0, 1]\nparameters: {h: 0}\n"
    "rule: [{probability: 0.9, next: weight(1) > h}, {next: weight(1) <= h}]",
    "states: [0, 1]\nparameters: {h: 0}\nrule:\n"
    "- {from: 0, probability: 'min(1, sqrt(abs(weight(1))) / 3)', next: count(1) % 3 == 0}\n"
    "- {from: 1, probability: 0.7^count(self) * (h^2 < 0.1 or not weight(0)), next: 0}\n"
    "- {next: self}",
    "states: [a, b, c]\nparameters: {h: 0}\nrule:\n"
    "- {probability: 0.3 / (1 + log(1 + count(a))), next: 'if(weight(b) == h, a, c)'}\n"
    "- {probability: count(self) / degree / 2, next: floor(count(c) / 5)}\n"
    "- {probability: '0.2 * exp(-max(weight(a), 0, weight(c)))', next: b}\n"
    "- {next: (self + 1) % 3}",
};

/* The first three are charted. The fourth has a curve that rises and falls. */
static const char *const SMOOTH_RULES[] = {
    "states: [-1, 1]\nparameters: {h: 0}\nupdate: sweep\nlet: {f: weight(1) - weight(-1) + h}\n"
    "rule: [{probability: 1 / (1 + exp(-f)), next: 1}, {probability: 1 / (1 + exp(f)), next: -1}]",
    "states: [-1, 1]\nparameters: {h: 0}\nlet: {f: weight(1) - weight(-1) + h}\n"
    "rule: [{probability: 'min(1, exp(-self * f))', next: -self}, {next: self}]",
    "states: [0, 1, 2]\nparameters: {h: 0}\nrule:\n"
    "- {from: 0, probability: 1 - 0.9 * exp(-abs(weight(1) + h)), next: 1}\n"
    "- {from: 0, next: 0}\n"
    "- {from: [1, 2], probability: 0.3, next: (self + 1) % 3}\n"
    "- {from: [1, 2], next: self}",
    "states: [0, 1]\nparameters: {h: 0}\nlet: {p: 1 / (1 + exp(weight(1) + h))}\n"
    "rule: [{probability: 3 * p * (1 - p), next: 1}, {next: 0}]",
};

static epca_graph *random_graph(uint64_t *state, bool has_loops) {
    uint32_t ends[2 * NODES * NODES], count = 0;
    double weights[NODES * NODES], values[NODES];
    for (uint32_t i = 0; i < NODES * NODES; i++) {
        if (i % NODES == 0) values[i / NODES] = ((double)random_below(state, 9) - 4) / 10;
        if (random_below(state, 10) == 0 || (!has_loops && i / NODES == i % NODES)) continue;
        ends[2 * count] = i / NODES, ends[2 * count + 1] = i % NODES;
        weights[count++] = ((double)random_below(state, 13) - 6) / 10;
    }
    epca_graph_arrays arrays = {NULL,   NODES, ends, weights, count, true, (const char *[]){"h"},
                                values, 1};
    epca_graph *graph;
    assert_int_equal(epca_graph_new(&arrays, &graph, NULL), EPCA_OK);
    return graph;
}

static size_t bit_of(const epca_board *board, size_t node, size_t lane) {
    return board->places[node] * LANES + lane;
}

/* The trajectory is any configuration that the bound allows, and is known in every other lane. */
static void scatter(epca_board *board, uint64_t *state, uint8_t states[LANES][NODES]) {
    size_t state_count = board->format->state_count;
    for (size_t i = 0; i < LANES * NODES; i++) {
        size_t lane = i % LANES, node = i / LANES,
               own = states[lane][node] = (uint8_t)random_below(state, state_count);
        uint64_t planes = 1U << own | own << state_count;
        if (lane % 2 && random_below(state, lane) == 0)
            planes |= random_word(state) & epca_all_states(state_count);
        for (size_t plane = 0; plane < board->plane_count; plane++)
            epca_put_bit(epca_board_plane(board, plane), bit_of(board, node, lane),
                         planes >> plane & 1);
    }
}

/* From the first 32 digits of the uniform numbers, which are enough in so few trials. */
static size_t exact_state(const epca_board *board, uint32_t node, size_t lane,
                          const uint8_t *states) {
    const epca_system *system = board->spec.system;
    uint8_t inputs[NODES + 1] = {states[node]};
    for (size_t i = 0; i < epca_graph_degree(system->graph, node); i++)
        inputs[1 + i] = states[epca_listed_neighbor(system->model, system->graph, node, i)];
    epca_rule law;
    assert_int_equal(epca_rule_init_known(&law, system->model, system->graph, node, inputs, NULL),
                     EPCA_OK);
    size_t state = 0;
    for (double left = 1; state + 1 < system->state_count; state++) {
        const epca_diagrams *diagrams = &law.scope.diagrams;
        double chance = epca_rational_to_double(
            epca_node_number(diagrams, epca_node_children(diagrams, law.root)[state])->low);
        if (board->uniforms[state * 8 * board->plane_bytes + bit_of(board, node, lane)] * 0x1p-32 *
                left <
            chance)
            break;
        left -= chance;
    }
    epca_rule_free(&law);
    return state;
}

static size_t count_wrong(const epca_board *board, uint8_t states[LANES][NODES],
                          size_t planted_shift) {
    size_t wrong = 0, state_count = board->format->state_count;
    for (uint32_t i = 0; i < LANES * NODES; i++) {
        uint32_t lane = i % LANES, node = i / LANES;
        if (board->spec.system->list.kind_of[node] != EPCA_RECKONED) continue;
        size_t expected = exact_state(board, node, lane, states[(lane + planted_shift) % LANES]);
        uint64_t planes = 0;
        for (size_t plane = 0; plane < board->plane_count; plane++)
            planes |= (uint64_t)epca_bit(epca_board_plane(board, plane), bit_of(board, node, lane))
                      << plane;
        uint64_t allowed = planes & epca_all_states(state_count);
        wrong += planes >> state_count != expected || !(allowed >> expected & 1) ||
                 (lane % 2 == 0 && allowed != 1U << expected);
    }
    return wrong;
}

TEST(reckoned_nodes_follow_their_exact_laws) {
    uint64_t state = 2;
    for (size_t trial = 0; trial < 6 * EPCA_LENGTH(RULES); trial++) {
        epca_model *model = parse_model(RULES[trial % EPCA_LENGTH(RULES)]);
        if (trial % 5 == 0) epca_model_set_update_probability(model, "2/3", NULL);
        epca_graph *graph = random_graph(&state, true);
        epca_system system;
        compile_system(&system, model, &(epca_domain){EPCA_GRAPH, .graph = graph}, EPCA_ORDERED);
        assert_true(system.list.reckoned_count > NODES / 2);
        epca_board board;
        epca_engine engine;
        epca_board_spec spec = {&system, .lanes = LANES, .tracking = EPCA_WITH_TRAJECTORY};
        assert_int_equal(epca_board_init(&board, &spec, NULL), EPCA_OK);
        board.uniforms = EPCA_NEW(uint32_t, 8 * board.plane_bytes * system.state_count);
        assert_int_equal(
            epca_engine_init(&engine, &system, kernel_at((int)trial % KERNEL_COUNT), 1, NULL),
            EPCA_OK);
        epca_engine_seed(&engine, (epca_stream){.seed = trial});
        uint8_t states[LANES][NODES];
        scatter(&board, &state, states);
        assert_int_equal(epca_engine_step(&engine, &board, NULL), EPCA_OK);
        assert_int_equal(fegetround(), FE_TONEAREST);
        assert_int_equal(count_wrong(&board, states, 0), 0);
        assert_int_not_equal(count_wrong(&board, states, 2), 0);
        epca_engine_free(&engine);
        epca_board_free(&board);
        epca_system_free(&system);
        epca_graph_free(graph);
        epca_model_free(model);
    }
}

/* ---- Short cuts change nothing ---- */

typedef struct {
    epca_system system;
    epca_board board;
    epca_engine engine;
} run;

/* The plain way has no chart, and reckons every lane. */
static void begin(run *self, const epca_model *model, const epca_graph *graph, epca_board_spec spec,
                  bool is_plain, uint64_t seed) {
    compile_system(&self->system, model, &(epca_domain){EPCA_GRAPH, .graph = graph}, EPCA_ORDERED);
    assert_int_not_equal(self->system.scales.pivot.curve_count, 0);
    if (is_plain) self->system.scales.pivot.curve_count = 0, spec.wants_first_lane_only = false;
    spec.system = &self->system;
    assert_int_equal(epca_board_init(&self->board, &spec, NULL), EPCA_OK);
    assert_int_equal(epca_engine_init(&self->engine, &self->system,
                                      kernel_at((int)(seed + is_plain) % KERNEL_COUNT), 1, NULL),
                     EPCA_OK);
    epca_engine_seed(&self->engine, (epca_stream){.seed = seed});
}

static void end(run *self) {
    epca_engine_free(&self->engine);
    epca_board_free(&self->board);
    epca_system_free(&self->system);
}

static uint64_t planes_at(const epca_board *board, size_t node, size_t lane) {
    uint64_t planes = 0;
    for (size_t plane = 0; plane < board->plane_count; plane++)
        planes |= (uint64_t)epca_bit(epca_board_plane(board, plane),
                                     board->places[node] * board->spec.lanes + lane)
                  << plane;
    return planes;
}

/* Both boards get a trajectory, and a bound that allows it and, here and there, anything. */
static void scatter_alike(run *runs, uint64_t *state) {
    const epca_board *first = &runs->board;
    size_t lanes = first->spec.lanes, state_count = first->format->state_count;
    for (size_t i = 0; i < NODES * lanes; i++) {
        uint64_t own = random_below(state, state_count), planes = 1U << own | own << state_count;
        if (random_below(state, 30) == 0) planes |= epca_all_states(state_count);
        for (size_t j = 0; j < 2 * first->plane_count; j++)
            epca_put_bit(epca_board_plane(&runs[j % 2].board, j / 2),
                         first->places[i / lanes] * lanes + i % lanes, planes >> j / 2 & 1);
    }
}

TEST(charts_and_lone_lanes_agree_with_the_plain_way) {
    enum { STEPS = 30, MOST_LOOSER_SHARE = 100 };
    uint64_t state = 3;
    size_t looser = 0, total = 0;
    for (size_t trial = 0; trial < 3 * EPCA_LENGTH(SMOOTH_RULES); trial++) {
        size_t rule = trial % EPCA_LENGTH(SMOOTH_RULES), lanes = (size_t[]){8, 16, 512}[trial % 3];
        epca_model *model = parse_model(SMOOTH_RULES[rule]);
        epca_graph *graph = random_graph(&state, false);
        epca_board_spec spec = {
            .lanes = lanes, .tracking = EPCA_WITH_TRAJECTORY, .wants_first_lane_only = lanes == 8};
        run runs[2];
        for (size_t i = 0; i < 2; i++) begin(&runs[i], model, graph, spec, i, trial);
        uint64_t bound = epca_all_states(runs->system.state_count);
        for (size_t step = 0; step < STEPS; step++) {
            scatter_alike(runs, &state);
            for (size_t i = 0; i < 2; i++)
                assert_int_equal(epca_engine_step(&runs[i].engine, &runs[i].board, NULL), EPCA_OK);
            for (size_t i = 0; i < NODES * (lanes == 8 ? 1 : lanes); i++, total++) {
                uint64_t quick = planes_at(&runs[0].board, i % NODES, i / NODES),
                         plain = planes_at(&runs[1].board, i % NODES, i / NODES);
                assert_int_equal(quick & (~bound | plain), plain);
                looser += quick != plain;
            }
        }
        const epca_worker *lead = runs->engine.lead;
        assert_int_equal(epca_chart_draw(lead->chart, &runs->system.scales, lead->kernel->reckoner,
                                         lead->intervals),
                         rule < 3);
        for (size_t i = 0; i < 2; i++) end(&runs[i]);
        epca_graph_free(graph);
        epca_model_free(model);
    }
    assert_in_range(looser, 1, total / MOST_LOOSER_SHARE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_enclose_their_values),
        cmocka_unit_test(reckoned_nodes_follow_their_exact_laws),
        cmocka_unit_test(charts_and_lone_lanes_agree_with_the_plain_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
