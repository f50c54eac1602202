/* With two states and few cells, the envelope is ergodic if and only if its own chain can go from
 * the wholly unknown configuration to a known one. A cell that can become known is never left
 * unknown, since knowing more can only help. */
#include "check/criteria.h"

enum { UNKNOWN = 2, WORK_PER_WORD = 15, WORK_PER_CONFIGURATION = 150 };

typedef struct {
    epca_inquiry *inquiry;
    epca_chain chain;
    uint8_t letters[EPCA_MAX_VARIABLES];
    epca_interner seen; /* each value is the steps that it took to get there */
    epca_words pending;
    uint32_t steps;
    bool is_known;
} search;

/* Keeps the states that a draw can give however its inputs from `input` on are filled in. */
static epca_status keep_shared(search *self, size_t draw, size_t input, epca_state_set *states) {
    const epca_draw *own = &self->chain.draws[draw];
    while (input < own->input_count && self->letters[own->inputs[input]] != UNKNOWN) input++;
    if (input == own->input_count) {
        *states &= self->chain.supports.items[epca_chain_law(&self->chain, draw, self->letters)];
        return epca_budget_spend(&self->inquiry->budget, WORK_PER_WORD);
    }
    uint8_t *letter = &self->letters[own->inputs[input]];
    epca_status status = EPCA_OK;
    for (*letter = 0; *letter < 2 && *states && status == EPCA_OK; ++*letter)
        status = keep_shared(self, draw, input + 1, states);
    *letter = UNKNOWN;
    return status;
}

static epca_status arrive(search *self, const uint8_t *cells) {
    self->is_known = !memchr(cells, UNKNOWN, self->chain.cell_count);
    uint32_t index = epca_interner_add(&self->seen, cells, self->chain.cell_count);
    if (index == EPCA_NONE) return EPCA_NO_MEMORY(self->inquiry->error);
    if (self->seen.keys.items[index].value == EPCA_NONE) {
        self->seen.keys.items[index].value = self->steps;
        if (!EPCA_PUSH(&self->pending, index)) return EPCA_NO_MEMORY(self->inquiry->error);
    }
    return self->is_known ? EPCA_OK
                          : epca_budget_spend(&self->inquiry->budget, WORK_PER_CONFIGURATION);
}

static epca_status branch(search *self, size_t draw) {
    const epca_chain *chain = &self->chain;
    if (draw == chain->draw_count) return arrive(self, self->letters + chain->draw_count);
    epca_state_set letters = epca_all_states(2);
    EPCA_TRY(keep_shared(self, draw, 0, &letters));
    if (!letters) letters = epca_only_state(UNKNOWN);
    for (; letters && !self->is_known; letters &= letters - 1) {
        self->letters[chain->cell_count + draw] = (uint8_t)epca_first_state(letters);
        EPCA_TRY(branch(self, draw + 1));
    }
    return EPCA_OK;
}

static epca_status explore(search *self) {
    epca_inquiry *inquiry = self->inquiry;
    EPCA_TRY(epca_inquiry_chain(inquiry, &self->chain));
    memset(self->letters, UNKNOWN, sizeof self->letters);
    EPCA_TRY(arrive(self, self->letters));
    while (self->pending.count > 0 && !self->is_known) {
        epca_key from = self->seen.keys.items[self->pending.items[--self->pending.count]];
        memcpy(self->letters, from.bytes, from.size);
        self->steps = from.value + 1;
        EPCA_TRY(branch(self, 0));
    }
    if (self->is_known)
        epca_conclude(inquiry, inquiry->envelope, EPCA_ERGODIC,
                      "A search of the envelope's own chain found a path of positive probability, "
                      "of length %u, from the wholly unknown configuration to a known one.",
                      self->steps);
    else
        epca_conclude(inquiry, inquiry->envelope, EPCA_NOT_ERGODIC,
                      "A full search of the envelope's own chain found no path of positive "
                      "probability from the wholly unknown configuration to a known one.");
    return EPCA_OK;
}

epca_status epca_check_envelope_search(epca_inquiry *self) {
    if (self->problem.system.state_count != 2) return EPCA_OK;
    search own = {.inquiry = self};
    epca_status status = explore(&own);
    epca_chain_free(&own.chain);
    epca_interner_free(&own.seen);
    free(own.pending.items);
    return status;
}
