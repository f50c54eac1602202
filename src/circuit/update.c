#include "circuit/update.h"

/* Looking for nested children is quadratic in a branch's arity. */
enum { MOST_COMPARISONS = 1 << 21 };

/* How many of the crowd surely have a state, and how many may. */
typedef struct {
    bool is_built;
    epca_numeral surely, possibly;
    epca_signal some_surely, all_surely, some_possibly, all_possibly;
} count_bounds;

typedef struct {
    epca_logic logic;
    const epca_coupling *coupling;
    const epca_die *die;
    size_t plane_count;
    bool is_trajectory; /* which of a cell's planes are being read */
    count_bounds *counts;
    epca_state_set wanted; /* the question: can the new state be one of these? */
    epca_signal *answers;  /* by decision */
    epca_interner implications;
    size_t comparisons;
} compiler;

/* ---- What the inputs can be ---- */

static epca_signal plane_of(compiler *self, size_t input, size_t plane) {
    return epca_input(&self->logic,
                      epca_die_plane_count(self->die) + input * self->plane_count + plane);
}

static epca_signal can_be(compiler *self, size_t input, uint32_t state) {
    if (!self->is_trajectory) return plane_of(self, input, state);
    uint32_t state_count = self->coupling->state_count;
    epca_signal matches = EPCA_HIGH;
    for (unsigned i = 0; i < epca_digits_for(state_count); i++) {
        if ((state ^ 1U << i) >= state_count) continue; /* no state differs in this digit alone */
        epca_signal digit = plane_of(self, input, state_count + i);
        matches = epca_and(&self->logic, matches, state >> i & 1 ? digit : epca_not(digit));
    }
    return matches;
}

static epca_signal can_be_among(compiler *self, size_t input, epca_state_set states) {
    epca_state_set others = epca_all_states(self->coupling->state_count) & ~states;
    if (!others) return EPCA_HIGH;
    if (self->is_trajectory && __builtin_popcountll(others) < __builtin_popcountll(states))
        return epca_not(can_be_among(self, input, others));
    epca_signal any = EPCA_LOW;
    for (; states; states &= states - 1)
        any = epca_or(&self->logic, any, can_be(self, input, (uint32_t)__builtin_ctzll(states)));
    return any;
}

static epca_signal must_be(compiler *self, size_t input, uint32_t state) {
    if (self->is_trajectory) return can_be(self, input, state);
    epca_state_set others =
        epca_all_states(self->coupling->state_count) & ~((epca_state_set)1 << state);
    return epca_not(can_be_among(self, input, others));
}

static epca_numeral count_crowd(compiler *self, epca_signal (*test)(compiler *, size_t, uint32_t),
                                uint32_t state, epca_signal *some, epca_signal *all) {
    epca_signal members[EPCA_MAX_NEIGHBORS];
    *some = EPCA_LOW, *all = EPCA_HIGH;
    for (size_t i = 0; i < self->coupling->crowd; i++) {
        members[i] = test(self, self->coupling->single_count + i, state);
        *some = epca_or(&self->logic, *some, members[i]);
        *all = epca_and(&self->logic, *all, members[i]);
    }
    return epca_population(&self->logic, members, self->coupling->crowd);
}

static epca_signal at_least(compiler *self, const epca_numeral *count, epca_signal some,
                            epca_signal all, uint32_t bound) {
    if (bound == 1) return some;
    return bound == self->coupling->crowd ? all : epca_not(epca_below(&self->logic, count, bound));
}

static epca_signal count_can_be_within(compiler *self, uint32_t state, uint32_t low,
                                       uint32_t high) {
    count_bounds *count = &self->counts[state];
    if (!count->is_built) {
        count->surely = count_crowd(self, must_be, state, &count->some_surely, &count->all_surely);
        count->possibly =
            count_crowd(self, can_be, state, &count->some_possibly, &count->all_possibly);
        count->is_built = true;
    }
    epca_signal enough =
        at_least(self, &count->possibly, count->some_possibly, count->all_possibly, low);
    epca_signal too_many =
        at_least(self, &count->surely, count->some_surely, count->all_surely, high + 1);
    return epca_and(&self->logic, enough, epca_not(too_many));
}

/* ---- Which decisions imply which ---- */

static bool is_wanted(const compiler *self, const epca_piece *piece) {
    return self->wanted >> piece->state & 1;
}

static bool law_implies(const compiler *self, const epca_decision *a, const epca_decision *b) {
    const epca_piece *left = &self->coupling->pieces.items[a->first];
    const epca_piece *right = &self->coupling->pieces.items[b->first];
    for (;;) {
        if (is_wanted(self, left) && !is_wanted(self, right)) return false;
        uint32_t end = EPCA_MIN(left->end, right->end);
        if (end == self->die->outcome_count) return true;
        left += left->end == end;
        right += right->end == end;
    }
}

static uint32_t child_of(const compiler *self, const epca_decision *parent, uint32_t value) {
    return self->coupling->children.items[parent->first + value];
}

/* True only if, whatever the inputs and the outcome, `b` is wanted whenever `a` is. */
static bool implies(compiler *self, uint32_t a, uint32_t b) {
    if (self->answers[a] == self->answers[b] || self->answers[a] == EPCA_LOW ||
        self->answers[b] == EPCA_HIGH)
        return true;
    if (++self->comparisons > MOST_COMPARISONS) return false;
    const epca_decision *left = &self->coupling->decisions.items[a];
    const epca_decision *right = &self->coupling->decisions.items[b];
    uint32_t variable = EPCA_MIN(left->variable, right->variable);
    if (variable == EPCA_TUPLE_LEAF) return law_implies(self, left, right);
    bool left_splits = left->variable == variable, right_splits = right->variable == variable;
    uint32_t arity = left_splits ? left->count : right->count, pair[] = {a, b};
    /* A count cut short answers no for the values that it leaves out. */
    if (right_splits && variable >= EPCA_FIRST_COUNT &&
        right->count < (left_splits ? arity : self->coupling->crowd + 1))
        return false;
    if (epca_interner_find(&self->implications, pair, sizeof pair) != EPCA_NONE) return true;
    for (uint32_t value = 0; value < arity; value++)
        if (!implies(self, left_splits ? child_of(self, left, value) : a,
                     right_splits ? child_of(self, right, value) : b))
            return false;
    if (epca_interner_add(&self->implications, pair, sizeof pair) == EPCA_NONE)
        self->logic.status = EPCA_SYSTEM_ERROR;
    return true;
}

/* ---- Answers. A child also speaks for the values whose children it implies. That changes no
 * answer, but it makes monotone rules cost one gate a case. ---- */

static epca_signal answer_law(compiler *self, const epca_decision *law) {
    const epca_piece *pieces = &self->coupling->pieces.items[law->first];
    epca_signal answer = EPCA_LOW;
    for (uint32_t i = 0; i < law->count; i++)
        if (is_wanted(self, &pieces[i]) != (i + 1 < law->count && is_wanted(self, &pieces[i + 1])))
            answer = epca_xor(&self->logic, answer,
                              epca_die_below(self->die, &self->logic, pieces[i].end));
    return answer;
}

static epca_signal answer_state_branch(compiler *self, const epca_decision *branch) {
    epca_signal answer = EPCA_LOW;
    epca_state_set done = 0;
    for (uint32_t value = 0; value < branch->count; value++) {
        uint32_t child = child_of(self, branch, value);
        if (done >> value & 1 || self->answers[child] == EPCA_LOW) continue;
        epca_state_set alike = 0;
        bool implies_all = true;
        for (uint32_t other = 0; other < branch->count; other++) {
            uint32_t sibling = child_of(self, branch, other);
            alike |= (epca_state_set)(self->answers[sibling] == self->answers[child]) << other;
            implies_all = implies_all && implies(self, child, sibling);
        }
        done |= alike;
        epca_signal taken = implies_all ? EPCA_HIGH : can_be_among(self, branch->variable, alike);
        answer = epca_or(&self->logic, answer, epca_and(&self->logic, taken, self->answers[child]));
    }
    return answer;
}

static epca_signal answer_count_branch(compiler *self, const epca_decision *branch) {
    epca_signal answer = EPCA_LOW;
    for (uint32_t value = 0; value < branch->count; value++) {
        uint32_t child = child_of(self, branch, value), low = value, high = value;
        if (self->answers[child] == EPCA_LOW) continue;
        if (value > 0 && self->answers[child] == self->answers[child_of(self, branch, value - 1)])
            continue;
        while (low > 0 && implies(self, child, child_of(self, branch, low - 1))) low--;
        while (high + 1 < branch->count && implies(self, child, child_of(self, branch, high + 1)))
            high++;
        epca_signal taken =
            count_can_be_within(self, branch->variable - EPCA_FIRST_COUNT, low, high);
        answer = epca_or(&self->logic, answer, epca_and(&self->logic, taken, self->answers[child]));
    }
    return answer;
}

static epca_signal can_become(compiler *self, epca_state_set wanted) {
    self->wanted = wanted;
    self->comparisons = 0;
    epca_interner_free(&self->implications);
    epca_signal answer = EPCA_LOW;
    for (size_t i = 0; i < self->coupling->decisions.count && !self->logic.status; i++) {
        const epca_decision *decision = &self->coupling->decisions.items[i];
        if (decision->variable == EPCA_TUPLE_LEAF)
            answer = answer_law(self, decision);
        else if (decision->variable < EPCA_FIRST_COUNT)
            answer = answer_state_branch(self, decision);
        else
            answer = answer_count_branch(self, decision);
        self->answers[i] = answer;
    }
    return answer;
}

static epca_state_set states_with_digit(size_t digit) {
    epca_state_set states = 0;
    for (uint32_t state = 0; state < EPCA_MAX_STATES; state++)
        states |= (epca_state_set)(state >> digit & 1) << state;
    return states;
}

epca_status epca_compile_update(const epca_coupling *coupling, const epca_die *die,
                                epca_tracking tracking, epca_program *program, epca_error *error) {
    size_t state_count = coupling->state_count;
    compiler self = {.coupling = coupling,
                     .die = die,
                     .plane_count = epca_plane_count(state_count, tracking),
                     .counts = EPCA_NEW(count_bounds, state_count),
                     .answers = EPCA_NEW(epca_signal, coupling->decisions.count)};
    epca_logic_init(&self.logic);
    if (!self.counts || !self.answers) self.logic.status = EPCA_SYSTEM_ERROR;
    epca_signal outputs[2 * EPCA_MAX_STATES];
    for (size_t plane = 0; plane < self.plane_count && !self.logic.status; plane++) {
        if (plane == state_count) memset(self.counts, 0, state_count * sizeof *self.counts);
        self.is_trajectory = plane >= state_count;
        outputs[plane] =
            can_become(&self, self.is_trajectory ? states_with_digit(plane - state_count)
                                                 : (epca_state_set)1 << plane);
    }
    epca_status status = epca_logic_compile(&self.logic, outputs, self.plane_count, program, error);
    epca_logic_free(&self.logic);
    epca_interner_free(&self.implications);
    free(self.counts);
    free(self.answers);
    return status;
}
