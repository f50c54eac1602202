#include "engine/reckon.h"

#include <fenv.h>

enum { WORDS = EPCA_RECKONED_WORDS, FIRST_DIGITS = 24 };

/* A bit for each lane of a block. */
typedef uint64_t lane_set[WORDS];

/* Some lanes of a group, seen in the bound or in the trajectory. */
typedef struct {
    const epca_board *board, *host;
    const epca_system *system;
    epca_worker *worker;
    const epca_reckoner *reckoner;
    bool has_chart;
    size_t first_bit, lane_count;
    size_t stride; /* between its lanes in the board's planes: 1, or 8 for each node's first */
    epca_node_lanes nodes;
    epca_state_planes planes;
    uint32_t uniforms[EPCA_MAX_STATES - 1][EPCA_RECKONED_LANES];
    lane_set reads_unknown, is_faulty;
    lane_set own[EPCA_MAX_STATES], next[EPCA_MAX_STATES]; /* who may have each state */
} block;

static uint32_t node_at(const block *self, size_t lane) {
    return self->nodes.nodes[lane / self->nodes.lanes];
}

/* The position of the host's bit that has the same uniform numbers. */
static size_t host_bit(const block *self, size_t lane) {
    size_t bit = self->first_bit + lane * self->stride, lanes = self->host->spec.lanes;
    if (self->board == self->host) return bit;
    return self->host->places[node_at(self, lane)] * lanes + bit % lanes;
}

/* ---- Uniform numbers ---- */

static uint32_t *kept_uniforms(const epca_board *host, size_t state) {
    return host->uniforms + state * 8 * host->plane_bytes;
}

/* Every lane of the board draws, so that a lane's numbers do not depend on which are wanted. */
static void draw_uniforms(block *self) {
    size_t share = EPCA_RECKONED_LANES / self->stride;
    uint32_t all[EPCA_RECKONED_LANES];
    for (size_t first = 0; first < self->lane_count; first += share) {
        for (size_t state = 0; state + 1 < self->system->state_count; state++) {
            uint32_t *own = self->uniforms[state] + first, *drawn = self->stride > 1 ? all : own;
            self->worker->kernel->generate(&self->worker->source->generator, (uint8_t *)drawn,
                                           sizeof all / EPCA_LINE_BYTES);
            for (size_t i = 0; drawn != own && i < share; i++) own[i] = all[i * self->stride];
        }
    }
    for (size_t state = 0; self->host->uniforms && state + 1 < self->system->state_count; state++)
        memcpy(kept_uniforms(self->host, state) + self->first_bit, self->uniforms[state],
               self->lane_count * sizeof *all);
}

static void copy_uniforms(block *self) {
    for (size_t state = 0; state + 1 < self->system->state_count; state++)
        for (size_t lane = 0; lane < self->lane_count; lane += 8)
            memcpy(self->uniforms[state] + lane,
                   kept_uniforms(self->host, state) + host_bit(self, lane), 8 * sizeof(uint32_t));
}

/* ---- Reading ---- */

static void read_given(block *self, const epca_step *step, epca_intervals *into) {
    const epca_graph *graph = self->system->graph;
    const epca_scales *scales = &self->system->scales;
    if (step->kind != EPCA_GIVEN_VALUE) {
        epca_tally_spec spec = {graph,
                                step->kind == EPCA_GIVEN_WEIGHT ? scales : NULL,
                                step->operands[0],
                                self->planes,
                                self->board->places,
                                self->board->spec.lanes / 8,
                                self->nodes};
        self->reckoner->tally(&spec, into, self->reads_unknown);
        return;
    }
    size_t value_count = epca_names_count(&graph->value_names);
    for (size_t i = 0; i < self->nodes.count; i++)
        epca_intervals_fill(
            into, i * self->nodes.lanes, self->nodes.lanes,
            scales->numbers[graph->values[self->nodes.nodes[i] * value_count + step->operands[0]]]);
}

/* Those of a word's bits that are the block's. */
static uint64_t own_bits(const block *self, uint64_t word) {
    return self->stride == 1 ? word : epca_bytes_to_bits(word);
}

static void read_own_states(block *self) {
    memset(self->own, 0, self->system->state_count * sizeof *self->own);
    for (uint32_t state = 0; state < self->system->state_count; state++) {
        for (size_t lane = 0; lane < self->lane_count; lane += 64 / self->stride) {
            size_t byte = (self->first_bit + lane * self->stride) / 8;
            uint64_t others, may = epca_read_state(self->planes, byte, state, &others);
            self->own[state][lane / 64] |= own_bits(self, may) << lane % 64;
            self->reads_unknown[lane / 64] |= own_bits(self, may & others) << lane % 64;
        }
    }
}

/* ---- Deciding by intervals ---- */

static void find_positive(const block *self, epca_operand operand, bool surely, uint64_t *bits) {
    const float *ends = epca_end_of(self->worker->intervals, operand, !surely);
    if (self->system->scales.reckoning.steps.items[operand / 2].kind == EPCA_GIVEN_CONSTANT)
        memset(bits, -(surely ? *ends < 0 : *ends > 0), sizeof(lane_set));
    else
        self->reckoner->test(ends, surely ? -1 : 1, bits);
}

static void decide_case(block *self, const epca_case *own, bool seeks_faults) {
    size_t last = self->system->state_count - 1;
    lane_set open, may, must;
    find_positive(self, own->applies, false, open);
    for (size_t word = 0; self->system->scales.reckoning.reads_own_state && word < WORDS; word++)
        open[word] &= self->own[own->own_state][word];
    if (seeks_faults) {
        find_positive(self, own->fault, true, must);
        for (size_t word = 0; word < WORDS; word++)
            self->is_faulty[word] |= open[word] & must[word];
    }
    for (size_t state = 0; state < last; state++) {
        find_positive(self, own->margins[state], false, may);
        find_positive(self, own->margins[state], true, must);
        for (size_t word = 0; word < WORDS; word++) {
            self->next[state][word] |= open[word] & may[word];
            open[word] &= ~must[word];
        }
    }
    for (size_t word = 0; word < WORDS; word++) self->next[last][word] |= open[word];
}

static void decide(block *self, bool seeks_faults) {
    const epca_reckoning *reckoning = &self->system->scales.reckoning;
    if (seeks_faults) memset(self->is_faulty, 0, sizeof self->is_faulty);
    memset(self->next, 0, self->system->state_count * sizeof *self->next);
    for (size_t i = 0; i < reckoning->cases.count; i++)
        decide_case(self, &reckoning->cases.items[i], seeks_faults);
}

/* The lanes that may have a fault, or that know their inputs but not their next state. Returns the
 * bundles from the first of them to the last. */
static epca_extent find_doubts(const block *self, lane_set doubts) {
    epca_extent lanes = {EPCA_RECKONED_LANES, 0};
    memset(doubts, 0, sizeof(lane_set));
    for (size_t word = 0; 64 * word < self->lane_count; word++) {
        uint64_t some = 0, several = 0;
        for (size_t state = 0; state < self->system->state_count; state++) {
            several |= some & self->next[state][word];
            some |= self->next[state][word];
        }
        doubts[word] = (self->is_faulty[word] | (several & ~self->reads_unknown[word])) &
                       epca_low_bits(self->lane_count - 64 * word);
        if (!doubts[word]) continue;
        lanes.first = EPCA_MIN(lanes.first, 64 * word + (size_t)__builtin_ctzll(doubts[word]));
        lanes.end = 64 * word + 64 - (size_t)__builtin_clzll(doubts[word]);
    }
    return (epca_extent){lanes.first / EPCA_BUNDLE_LANES * EPCA_BUNDLE_LANES,
                         epca_round_up(lanes.end, EPCA_BUNDLE_LANES)};
}

static void run_steps(const block *self, const epca_step *steps, epca_extent chosen) {
    self->reckoner->run(steps, chosen,
                        (epca_extent){0, epca_round_up(self->lane_count, EPCA_BUNDLE_LANES)},
                        self->worker->intervals);
}

/* Only the doubtful lanes take the result of the costly steps, so that no lane depends on another.
 */
static void decide_by_chart(block *self) {
    const epca_scales *scales = &self->system->scales;
    const epca_pivot *pivot = &scales->pivot;
    epca_extent later = {pivot->step + 1, scales->reckoning.steps.count};
    lane_set doubts, charted[EPCA_MAX_STATES];
    run_steps(self, pivot->quick_steps, (epca_extent){0, later.first});
    epca_chart_read(self->worker->chart, pivot, self->reckoner, self->worker->intervals,
                    self->is_faulty);
    run_steps(self, pivot->quick_steps, later);
    decide(self, false);
    epca_extent lanes = find_doubts(self, doubts);
    if (lanes.end == 0) return;
    memcpy(charted, self->next, self->system->state_count * sizeof *charted);
    self->reckoner->run(scales->reckoning.steps.items, later, lanes, self->worker->intervals);
    decide(self, true);
    for (size_t word = 0; word < WORDS; word++) {
        self->is_faulty[word] &= doubts[word];
        for (size_t state = 0; state < self->system->state_count; state++)
            self->next[state][word] =
                (self->next[state][word] & doubts[word]) | (charted[state][word] & ~doubts[word]);
    }
}

/* ---- Deciding exactly ---- */

/* Its later digits are a function of the key, so that drawing them moves no stream. */
static void spell_uniform(const block *self, size_t lane, size_t state, mpq_t uniform) {
    uint64_t digits[4] = {host_bit(self, lane), state};
    epca_philox(self->host->key, digits);
    epca_uint128 later =
        ((epca_uint128)digits[0] << 64 | digits[1]) >> (128 - EPCA_WEIGHT_BITS + FIRST_DIGITS);
    epca_uint128 first = self->uniforms[state][lane] >> (32 - FIRST_DIGITS);
    epca_rational_set_int128(uniform,
                             (epca_int128)(first << (EPCA_WEIGHT_BITS - FIRST_DIGITS) | later));
    mpq_div_2exp(uniform, uniform, EPCA_WEIGHT_BITS);
}

static size_t draw_from_law(const block *self, size_t lane, const epca_rule *law) {
    const epca_diagrams *diagrams = &law->scope.diagrams;
    size_t chosen = self->system->state_count - 1;
    mpq_t left, scaled;
    mpq_inits(left, scaled, NULL);
    for (size_t state = chosen + 1; state-- > 0;) {
        mpq_srcptr chance =
            epca_node_number(diagrams, epca_node_children(diagrams, law->root)[state])->high;
        mpq_add(left, left, chance);
        if (state + 1 == self->system->state_count) continue;
        spell_uniform(self, lane, state, scaled);
        mpq_mul(scaled, scaled, left);
        if (mpq_cmp(scaled, chance) < 0) chosen = state;
    }
    mpq_clears(left, scaled, NULL);
    return chosen;
}

static uint8_t first_state(const block *self, size_t lane, uint32_t node) {
    size_t lanes = self->board->spec.lanes, bit = self->board->places[node] * lanes +
                                                  (self->first_bit + lane * self->stride) % lanes;
    uint64_t others;
    uint32_t state = 0;
    while (state + 1 < self->system->state_count &&
           !(epca_read_state(self->planes, bit / 8, state, &others) >> bit % 8 & 1))
        state++;
    return (uint8_t)state;
}

/* Where the rule can tell no input's states apart, any of them stands for all. Otherwise this only
 * looks for a fault. */
static void decide_exactly(block *self, size_t lane) {
    const epca_system *system = self->system;
    epca_worker *worker = self->worker;
    uint32_t node = node_at(self, lane);
    uint8_t *states = worker->states;
    states[0] = first_state(self, lane, node);
    for (size_t i = 0; i < epca_graph_degree(system->graph, node); i++)
        states[1 + i] =
            first_state(self, lane, epca_listed_neighbor(system->model, system->graph, node, i));
    epca_rule law;
    fesetround(FE_TONEAREST);
    worker->status =
        epca_rule_init_known(&law, system->model, system->graph, node, states, &worker->error);
    size_t chosen = worker->status == EPCA_OK ? draw_from_law(self, lane, &law) : 0;
    epca_rule_free(&law);
    fesetround(FE_UPWARD);
    for (size_t state = 0;
         state < system->state_count && !epca_bit((const uint8_t *)self->reads_unknown, lane);
         state++)
        epca_put_bit((uint8_t *)self->next[state], lane, state == chosen);
}

static void settle_doubts(block *self) {
    lane_set doubts;
    find_doubts(self, doubts);
    for (size_t word = 0; word < WORDS; word++)
        for (uint64_t left = doubts[word]; left && self->worker->status == EPCA_OK;
             left &= left - 1)
            decide_exactly(self, 64 * word + (size_t)__builtin_ctzll(left));
}

/* ---- A step ---- */

/* Where only first lanes are wanted, the others copy them. */
static void write_states(const block *self) {
    const epca_state_planes *planes = &self->planes;
    uint8_t *to = self->board->next + (planes->first - self->board->now) + self->first_bit / 8;
    for (size_t plane = 0; plane < planes->count; plane++, to += planes->stride) {
        lane_set bits = {0};
        for (size_t state = 0; state < self->system->state_count; state++)
            for (size_t word = 0;
                 word < WORDS && (planes->is_trajectory ? state >> plane & 1 : state == plane);
                 word++)
                bits[word] |= self->next[state][word];
        if (self->stride == 1) memcpy(to, bits, sizeof bits);
        for (size_t lane = 0; self->stride > 1 && lane < self->lane_count; lane += 8)
            epca_store_word(to + lane, 0xff * epca_bits_to_bytes(((uint8_t *)bits)[lane / 8]));
    }
}

static void update_view(block *self, size_t first_plane, size_t end_plane, bool is_trajectory) {
    const epca_reckoning *reckoning = &self->system->scales.reckoning;
    self->planes =
        (epca_state_planes){epca_board_plane(self->board, first_plane), end_plane - first_plane,
                            self->board->plane_bytes, is_trajectory};
    memset(self->reads_unknown, 0, sizeof self->reads_unknown);
    for (size_t i = 0; i < reckoning->inputs.count; i++) {
        size_t step = reckoning->inputs.items[i];
        read_given(self, &reckoning->steps.items[step], &self->worker->intervals[step]);
    }
    if (reckoning->reads_own_state) read_own_states(self);
    if (self->has_chart) {
        decide_by_chart(self);
    } else {
        run_steps(self, reckoning->steps.items, (epca_extent){0, reckoning->steps.count});
        decide(self, true);
    }
    settle_doubts(self);
    write_states(self);
}

static void update_block(block *self) {
    const epca_board *board = self->board;
    const epca_reckoning *reckoning = &self->system->scales.reckoning;
    (board == self->host ? draw_uniforms : copy_uniforms)(self);
    for (size_t i = 0; i < reckoning->steps.count; i++)
        if (reckoning->steps.items[i].kind == EPCA_GIVEN_UNIFORM)
            self->reckoner->spread(self->uniforms[reckoning->steps.items[i].operands[0]],
                                   &self->worker->intervals[i]);
    if (!board->format->is_unbounded) update_view(self, 0, self->system->state_count, false);
    if (board->spec.tracking == EPCA_WITH_TRAJECTORY)
        update_view(self, epca_first_trajectory_plane(board->format), board->plane_count, true);
}

void epca_reckon_slice(const epca_board *board, const epca_board *host, const epca_slice *slice,
                       epca_worker *worker) {
    const epca_system *system = board->spec.system;
    const epca_row *row = &board->rows.items[slice->group];
    const uint32_t *members = system->list.groups.items[slice->group].members;
    size_t lanes = board->spec.lanes,
           end = EPCA_MIN((slice->line + slice->line_count) * EPCA_LINE_BITS,
                          (row->cell + row->length) * lanes);
    /* The default undoes a caller's flushing of tiny numbers to zero. */
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    fesetround(FE_UPWARD);
    block self; /* too large to clear */
    self.board = board, self.host = host, self.system = system;
    self.worker = worker, self.reckoner = worker->kernel->reckoner;
    self.has_chart = worker->chart && epca_chart_draw(worker->chart, &system->scales, self.reckoner,
                                                      worker->intervals);
    self.stride = board->spec.wants_first_lane_only && lanes == 8 ? 8 : 1;
    size_t each = EPCA_MIN(lanes / self.stride, (size_t)EPCA_RECKONED_LANES);
    for (self.first_bit = slice->line * EPCA_LINE_BITS; self.first_bit < end;
         self.first_bit += EPCA_RECKONED_LANES * self.stride) {
        self.lane_count =
            EPCA_MIN((end - self.first_bit) / self.stride, (size_t)EPCA_RECKONED_LANES);
        self.nodes = (epca_node_lanes){members + (self.first_bit / lanes - row->cell),
                                       self.lane_count / each, each, self.first_bit % lanes / 8};
        update_block(&self);
    }
    fesetenv(&callers);
}
