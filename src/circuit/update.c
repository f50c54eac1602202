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
    const epca_format *format;
    size_t plane_count;
    bool is_trajectory; /* which of a cell's planes are being read */
    count_bounds *counts;
    epca_state_set wanted; /* the question: can the new state be one of these? */
    epca_signal *answers;  /* by decision */
    epca_interner implications;
    size_t comparisons;
} compiler;

/* ---- What the inputs can be ---- */

static epca_signal can_be(compiler *self, size_t input, uint32_t state) {
    size_t first_label = epca_die_plane_count(self->die) + input * self->plane_count;
    if (!self->is_trajectory) return epca_input(&self->logic, first_label + state);
    epca_numeral held =
        epca_input_numeral(&self->logic, first_label + epca_first_trajectory_plane(self->format),
                           self->coupling->state_count);
    return epca_equals(&self->logic, &held, state);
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

/* ---- Planes ---- */

static epca_signal map_plane(compiler *self, size_t map, bool is_boundary) {
    const epca_coupling *coupling = self->coupling;
    if (self->format->word_count == 0)
        return map < epca_die_plane_count(self->die) ? epca_input(&self->logic, map) : EPCA_LOW;
    /* A boundary cell takes its state whatever the law would have been. */
    size_t digits = EPCA_MAX(epca_digits_for(coupling->state_count), 1),
           law = is_boundary ? 0 : map / digits;
    self->wanted = states_with_digit(map % digits);
    return answer_law(self, &coupling->decisions.items[coupling->laws.items[law]]);
}

static epca_signal new_plane(compiler *self, size_t plane, bool is_boundary) {
    const epca_format *format = self->format;
    size_t states = format->state_count, first_digit = epca_first_trajectory_plane(format);
    if (plane < states && !format->is_unbounded)
        return can_become(self, (epca_state_set)1 << plane);
    /* Only a boundary cell makes words here. It knows their first letter, and allows any others. */
    if (plane < epca_first_map_plane(format))
        return new_plane(self, (plane - states) * states / format->word_count, is_boundary);
    if (plane < first_digit)
        return map_plane(self, plane - epca_first_map_plane(format), is_boundary);
    if (!self->is_trajectory) memset(self->counts, 0, states * sizeof *self->counts);
    self->is_trajectory = true;
    return can_become(self, states_with_digit(plane - first_digit));
}

epca_status epca_compile_update(const epca_update_spec *spec, epca_program *program,
                                epca_error *error) {
    const epca_format *format = &spec->format;
    compiler self = {.coupling = spec->coupling,
                     .die = spec->die,
                     .format = format,
                     .plane_count = epca_plane_count(format, spec->tracking),
                     .counts = EPCA_NEW(count_bounds, format->state_count),
                     .answers = EPCA_NEW(epca_signal, spec->coupling->decisions.count)};
    size_t first = format->word_count > 0 && !spec->is_boundary ? epca_first_map_plane(format) : 0;
    epca_signal *outputs = EPCA_NEW(epca_signal, self.plane_count);
    epca_logic_init(&self.logic);
    if (!self.counts || !self.answers || !outputs) self.logic.status = EPCA_SYSTEM_ERROR;
    for (size_t plane = first; plane < self.plane_count && !self.logic.status; plane++)
        outputs[plane - first] = new_plane(&self, plane, spec->is_boundary);
    epca_status status =
        epca_logic_compile(&self.logic, outputs, self.plane_count - first, program, error);
    epca_logic_free(&self.logic);
    epca_interner_free(&self.implications);
    free(self.counts);
    free(self.answers);
    free(outputs);
    return status;
}
