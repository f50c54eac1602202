#include "check/apex.h"

/* Cells are drawn from the base up, into the joint law of the live ones: those that
 * some cell has yet to read. */

enum { MOST_LIVE = 26, WORK_PER_WEIGHT = 2, WORK_PER_ENTRY = 30, WORK_PER_CELL = 200 };

epca_status epca_automaton_init(epca_automaton *self, const epca_profile *profile,
                                size_t letter_count, epca_budget *budget) {
    *self = (epca_automaton){.letter_count = letter_count, .word_count = 1};
    for (size_t i = 0; i < profile->inputs.count; i++)
        if ((self->word_count *= letter_count) * letter_count > 1 << MOST_LIVE)
            return EPCA_NO_ANSWER;
    EPCA_TRY(epca_budget_spend(budget, (double)(self->word_count * letter_count * WORK_PER_ENTRY)));
    self->table = EPCA_NEW(double, self->word_count *letter_count);
    return self->table ? EPCA_OK : EPCA_NO_MEMORY(budget->error);
}

typedef struct {
    epca_point point;
    int64_t depth;
} cone_cell;

typedef struct {
    const epca_profile *profile;
    epca_budget *budget;
    size_t letter_count;
    epca_interner cells; /* from the apex down; each value counts the readers still to come */
    epca_words reads;    /* by cell above the base, then by neighbour */
    uint32_t live[MOST_LIVE + 1];
    size_t live_count, size;
    double *weights; /* the first live cell is the fastest digit */
} sweep;

static epca_status list_cells(sweep *self, unsigned depth) {
    const epca_profile *profile = self->profile;
    cone_cell apex = {0};
    if (epca_interner_add(&self->cells, &apex, sizeof apex) == EPCA_NONE)
        return EPCA_NO_MEMORY(self->budget->error);
    for (size_t index = 0; index < self->cells.keys.count; index++) {
        const cone_cell *cell = self->cells.keys.items[index].bytes;
        for (size_t i = 0; cell->depth < depth && i < profile->inputs.count; i++) {
            cone_cell below = {epca_point_add(cell->point, epca_profile_offset(profile, i)),
                               cell->depth + 1};
            uint32_t input = epca_interner_add(&self->cells, &below, sizeof below);
            if (input == EPCA_NONE || !EPCA_PUSH(&self->reads, input))
                return EPCA_NO_MEMORY(self->budget->error);
            uint32_t *readers = &self->cells.keys.items[input].value;
            *readers = *readers == EPCA_NONE ? 1 : *readers + 1;
            EPCA_TRY(epca_budget_spend(self->budget, WORK_PER_CELL));
        }
    }
    return EPCA_OK;
}

static size_t place_of(const sweep *self, uint32_t cell) {
    size_t place = 0;
    while (place < self->live_count && self->live[place] != cell) place++;
    return place;
}

/* How far one digit of the old law moves along the table, and along the new law. */
typedef struct {
    size_t row, target;
} stride;

static void spread(const sweep *self, const stride *strides, const double *table, size_t kept,
                   double *next) {
    size_t letter_count = self->letter_count, digits[MOST_LIVE + 1] = {0};
    stride at = {0, 0};
    for (size_t index = 0; index < self->size; index++) {
        double weight = self->weights[index];
        for (size_t letter = 0; weight > 0 && letter < letter_count; letter++)
            next[at.target + letter * kept] += weight * table[at.row + letter];
        for (size_t place = 0; place < self->live_count; place++) {
            at.row += strides[place].row, at.target += strides[place].target;
            if (++digits[place] < letter_count) break;
            digits[place] = 0;
            at.row -= letter_count * strides[place].row;
            at.target -= letter_count * strides[place].target;
        }
    }
}

/* Adds a cell to the joint law, and sums out the cells that it was the last to read. */
static epca_status draw(sweep *self, uint32_t cell, const uint32_t *inputs, size_t input_count,
                        const double *table) {
    size_t letter_count = self->letter_count, kept = 1, kept_count = 0;
    stride strides[MOST_LIVE + 1] = {{0}};
    for (size_t i = input_count, row = letter_count; i-- > 0; row *= letter_count) {
        strides[place_of(self, inputs[i])].row = row;
        self->cells.keys.items[inputs[i]].value--;
    }
    for (size_t place = 0; place < self->live_count; place++) {
        if (self->cells.keys.items[self->live[place]].value == 0) continue;
        strides[place].target = kept;
        kept *= letter_count;
        self->live[kept_count++] = self->live[place];
    }
    if (kept * letter_count > 1 << MOST_LIVE) return EPCA_NO_ANSWER;
    EPCA_TRY(epca_budget_spend(self->budget,
                               (double)((self->size + kept) * letter_count * WORK_PER_WEIGHT)));
    double *next = EPCA_NEW(double, kept *letter_count);
    if (!next) return EPCA_NO_MEMORY(self->budget->error);
    spread(self, strides, table, kept, next);
    free(self->weights);
    self->weights = next;
    self->size = kept * letter_count;
    self->live[kept_count] = cell;
    self->live_count = kept_count + 1;
    return EPCA_OK;
}

/* A cell of the base is drawn only when it is first read, which keeps the live cells few. */
static epca_status draw_all(sweep *self, const double *table, const double *start) {
    size_t degree = self->profile->inputs.count;
    for (size_t cell = self->reads.count / degree; cell-- > 0;) {
        const uint32_t *inputs = self->reads.items + cell * degree;
        for (size_t i = 0; i < degree; i++)
            if (place_of(self, inputs[i]) == self->live_count)
                EPCA_TRY(draw(self, inputs[i], NULL, 0, start));
        EPCA_TRY(draw(self, (uint32_t)cell, inputs, degree, table));
    }
    return EPCA_OK;
}

epca_status epca_apex_law(const epca_automaton *automaton, const epca_profile *profile,
                          const double *start, unsigned depth, epca_budget *budget, double *law) {
    sweep self = {profile, budget, automaton->letter_count, .size = 1,
                  .weights = EPCA_NEW(double, 1)};
    if (!self.weights) return EPCA_NO_MEMORY(budget->error);
    self.weights[0] = 1;
    epca_status status = list_cells(&self, depth);
    if (status == EPCA_OK) status = draw_all(&self, automaton->table, start);
    if (status == EPCA_OK) memcpy(law, self.weights, self.size * sizeof *law);
    epca_interner_free(&self.cells);
    free(self.reads.items);
    free(self.weights);
    return status;
}
