#include "circuit/cover.h"

#include "base/integer.h"

enum { KEPT_CUTS = 5, PASSES = 3 };

/* The best cuts in order, after the one that is the term alone. */
typedef struct {
    epca_cut cuts[1 + KEPT_CUTS];
    uint32_t count;
    float sharers; /* the expected number of readers */
} candidates;

static bool add_to_cut(epca_cut *cut, uint32_t term) {
    for (uint32_t i = 0; i < cut->size; i++)
        if (cut->terms[i] == term) return true;
    if (cut->size == 3) return false;
    cut->terms[cut->size++] = term;
    return true;
}

static bool join(epca_cut *cut, const epca_cut *other) {
    for (uint32_t i = 0; i < other->size; i++)
        if (!add_to_cut(cut, other->terms[i])) return false;
    return true;
}

static bool is_better(const epca_cut *a, const epca_cut *b) {
    return a->flow < b->flow || (a->flow == b->flow && a->size < b->size);
}

static void offer(candidates *self, const epca_cut *cut) {
    for (uint32_t i = 1; i < self->count; i++) {
        epca_cut both = *cut;
        if (join(&both, &self->cuts[i]) && both.size == cut->size) return;
    }
    uint32_t place = self->count;
    for (; place > 1 && is_better(cut, &self->cuts[place - 1]); place--)
        if (place <= KEPT_CUTS) self->cuts[place] = self->cuts[place - 1];
    if (place <= KEPT_CUTS) self->cuts[place] = *cut;
    self->count += self->count <= KEPT_CUTS;
}

static void find_cuts(const epca_term *term, uint32_t number, candidates *all) {
    candidates *self = &all[number];
    self->cuts[0] = (epca_cut){.size = 1, .terms = {number}};
    self->count = 1;
    if (term->kind < EPCA_AND_TERM) return;
    const candidates *left = &all[term->operands[0] / 2], *right = &all[term->operands[1] / 2];
    for (uint32_t i = 0; i < left->count; i++) {
        for (uint32_t j = 0; j < right->count; j++) {
            epca_cut cut = left->cuts[i];
            if (!join(&cut, &right->cuts[j])) continue;
            cut.flow = 1;
            for (uint32_t k = 0; k < cut.size; k++) cut.flow += all[cut.terms[k]].cuts[0].flow;
            offer(self, &cut);
        }
    }
    self->cuts[0].flow = self->cuts[1].flow / EPCA_MAX(self->sharers, 1);
}

static void count_readers(epca_choice *choices, size_t count, const epca_signal *outputs,
                          size_t output_count) {
    for (size_t i = 0; i < count; i++) choices[i].readers = 0;
    for (size_t i = 0; i < output_count; i++) choices[outputs[i] / 2].readers++;
    for (size_t i = count; i-- > 0;)
        for (uint32_t k = 0; choices[i].readers && k < choices[i].cut.size; k++)
            choices[choices[i].cut.terms[k]].readers++;
}

epca_choice *epca_cover(const epca_logic *logic, const epca_signal *outputs, size_t output_count) {
    uint32_t count = (uint32_t)logic->terms.keys.count;
    epca_choice *choices = EPCA_NEW(epca_choice, count);
    candidates *all = EPCA_NEW(candidates, count);
    if (!choices || !all) {
        free(choices);
        free(all);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const epca_term *term = epca_logic_term(logic, i);
        if (term->kind < EPCA_AND_TERM) continue;
        choices[i].cut = (epca_cut){2, {term->operands[0] / 2, term->operands[1] / 2}, 0};
    }
    count_readers(choices, count, outputs, output_count);
    for (int pass = 0; pass < PASSES; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            float readers = (float)choices[i].readers;
            all[i].sharers = pass == 0 ? readers : (all[i].sharers + 2 * readers) / 3;
            if (all[i].sharers == 0) continue;
            find_cuts(epca_logic_term(logic, i), i, all);
            choices[i].cut = all[i].cuts[1];
        }
        count_readers(choices, count, outputs, output_count);
    }
    free(all);
    return choices;
}
