#include "solve/move.h"
#include "solve/searches.h"

enum { UNSEEN = 0, MOVES_PER_TICK = 1 << 16 };

#define FINISHED UINT32_MAX

/* A configuration on the search's path, with what is known of the part of its class below it. */
typedef struct {
    uint64_t word; /* of the move that is being followed */
    epca_configuration at;
    uint32_t earliest; /* the least rank reached */
    uint32_t period;
    bool leaks;
} visit;

typedef struct {
    uint32_t rank; /* the position in `open` plus one, or UNSEEN or FINISHED */
    uint32_t depth;
} mark;

typedef struct {
    epca_classes *classes;
    const epca_chain *chain;
    mark *marks;
    epca_words open; /* configurations whose class is not yet whole */
    EPCA_ARRAY(visit) path;
    epca_move move;
    uint64_t moves;
} search;

static visit *last_visit(const search *self) {
    return &self->path.items[self->path.count - 1];
}

static bool enter(search *self, epca_configuration at) {
    if (!EPCA_PUSH(&self->open, at)) return false;
    self->marks[at] = (mark){(uint32_t)self->open.count, (uint32_t)self->path.count};
    epca_move_first(&self->move, self->chain, at);
    return EPCA_PUSH(&self->path, (visit){.at = at, .earliest = self->marks[at].rank});
}

static bool finish_class(search *self, const visit *root) {
    size_t first = self->marks[root->at].rank - 1;
    epca_class found = {(uint32_t)(self->open.count - first), root->period, root->at};
    while (self->open.count > first) {
        epca_configuration member = self->open.items[--self->open.count];
        self->marks[member].rank = FINISHED;
        self->classes->is_recurrent[member] = !root->leaks;
        found.example = EPCA_MIN(found.example, member);
    }
    return root->leaks || EPCA_PUSH(&self->classes->closed, found);
}

/* Goes back to the move that led here, which is then examined again. */
static bool retreat(search *self) {
    visit done = self->path.items[--self->path.count];
    if (done.earliest == self->marks[done.at].rank) {
        if (!finish_class(self, &done)) return false;
    } else {
        visit *parent = last_visit(self);
        parent->earliest = EPCA_MIN(parent->earliest, done.earliest);
        parent->period = (uint32_t)epca_common_divisor(parent->period, done.period);
        parent->leaks |= done.leaks;
    }
    if (self->path.count > 0)
        epca_move_resume(&self->move, self->chain, last_visit(self)->at, last_visit(self)->word);
    return true;
}

/* The period divides the amount by which each move inside a class departs from one level down. */
static bool examine_move(search *self) {
    visit *here = last_visit(self);
    epca_configuration target = epca_move_target(&self->move);
    mark there = self->marks[target];
    if (there.rank == UNSEEN) {
        here->word = epca_move_word(&self->move);
        return enter(self, target);
    }
    self->moves++;
    here->leaks |= there.rank == FINISHED;
    here->earliest = EPCA_MIN(here->earliest, there.rank);
    if (there.rank != FINISHED && here->period != 1)
        here->period = (uint32_t)epca_common_divisor(
            here->period, (uint64_t)llabs((long long)self->path.count - there.depth));
    return epca_move_next(&self->move) || retreat(self);
}

static epca_status explore(search *self, uint64_t most_moves, epca_crew *crew, epca_error *error) {
    for (epca_configuration root = 0; root < self->chain->configuration_count; root++) {
        if (self->marks[root].rank == UNSEEN && !enter(self, root)) return EPCA_NO_MEMORY(error);
        while (self->path.count > 0) {
            if (self->moves >= most_moves) return EPCA_OK;
            if (!examine_move(self)) return EPCA_NO_MEMORY(error);
            if (self->moves % MOVES_PER_TICK == 0) EPCA_TRY(epca_crew_check(crew, error));
        }
    }
    self->classes->is_complete = true;
    return EPCA_OK;
}

epca_status epca_search_by_moves(epca_classes *classes, const epca_chain *chain,
                                 uint64_t most_moves, epca_crew *crew, epca_error *error) {
    search self = {
        .classes = classes, .chain = chain, .marks = EPCA_NEW(mark, chain->configuration_count)};
    epca_status status =
        self.marks ? explore(&self, most_moves, crew, error) : EPCA_NO_MEMORY(error);
    free(self.marks);
    free(self.open.items);
    free(self.path.items);
    return status;
}
