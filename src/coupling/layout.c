#include "coupling/layout.h"

#include "epca.h"

enum { MOST_ROUNDS_TIMES_LAWS = 1 << 15 };

typedef struct {
    epca_weight *masses; /* not yet laid */
    size_t law_count, state_count;
    epca_segments *segments;
    size_t *newest; /* each law's last segment, plus one */
    size_t leads[EPCA_MAX_STATES];
} laying;

static epca_weight filled(const laying *self, size_t law) {
    return self->newest[law] ? self->segments->items[self->newest[law] - 1].end : 0;
}

/* Every law gives this state for as long as it can, up to `limit`. */
static bool lay_state(laying *self, uint32_t state, epca_weight limit) {
    for (uint32_t law = 0; law < self->law_count; law++) {
        epca_weight *mass = &self->masses[law * self->state_count + state];
        epca_weight start = filled(self, law), length = EPCA_MIN(*mass, limit - start);
        if (length == 0) continue;
        *mass -= length;
        if (start > 0 && self->segments->items[self->newest[law] - 1].state == state) {
            self->segments->items[self->newest[law] - 1].end += length;
            continue;
        }
        if (!EPCA_PUSH(self->segments, (epca_segment){start + length, law, state})) return false;
        self->newest[law] = self->segments->count;
    }
    return true;
}

static bool lay_shared_mass(laying *self) {
    for (uint32_t state = 0; state < self->state_count; state++) {
        epca_weight shared = EPCA_CERTAIN;
        for (size_t law = 0; law < self->law_count; law++)
            shared = EPCA_MIN(shared, self->masses[law * self->state_count + state]);
        if (!lay_state(self, state, filled(self, 0) + shared)) return false;
    }
    return true;
}

/* The state that would fill most of the round; then the most plentiful, which spares scarce mass
 * for rounds where others can join it; then the one that has led least. The state count if the
 * round is full. */
static uint32_t most_wanted_state(const laying *self, epca_weight limit) {
    enum { DROPPED_BITS = 32 }; /* leaves room to add, and ignores rounding */
    epca_weight cover[EPCA_MAX_STATES] = {0}, supply[EPCA_MAX_STATES] = {0};
    bool is_useful[EPCA_MAX_STATES] = {false};
    for (size_t law = 0; law < self->law_count; law++) {
        epca_weight room = limit - filled(self, law);
        for (size_t state = 0; room > 0 && state < self->state_count; state++) {
            epca_weight mass = self->masses[law * self->state_count + state];
            cover[state] += EPCA_MIN(mass, room) >> DROPPED_BITS;
            supply[state] += mass >> DROPPED_BITS;
            is_useful[state] |= mass > 0;
        }
    }
    uint32_t best = (uint32_t)self->state_count;
    for (uint32_t state = 0; state < self->state_count; state++) {
        if (!is_useful[state]) continue;
        if (best == self->state_count)
            best = state;
        else if (cover[state] != cover[best])
            best = cover[state] > cover[best] ? state : best;
        else if (supply[state] != supply[best])
            best = supply[state] > supply[best] ? state : best;
        else
            best = self->leads[state] < self->leads[best] ? state : best;
    }
    return best;
}

static bool lay_rounds(laying *self) {
    size_t rounds = EPCA_MIN(EPCA_ROUNDS_PER_STATE * self->state_count,
                             1 + MOST_ROUNDS_TIMES_LAWS / self->law_count);
    for (; rounds > 0; rounds--) {
        epca_weight start = filled(self, 0), limit = start + (EPCA_CERTAIN - start) / rounds;
        uint32_t state = most_wanted_state(self, limit);
        if (state < self->state_count) self->leads[state]++;
        for (; state < self->state_count; state = most_wanted_state(self, limit))
            if (!lay_state(self, state, limit)) return false;
    }
    return true;
}

static int by_law_then_end(const void *left, const void *right) {
    const epca_segment *a = left, *b = right;
    if (a->law != b->law) return a->law < b->law ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

bool epca_lay_out(epca_layout layout, epca_weight *masses, size_t law_count, size_t state_count,
                  epca_segments *segments) {
    laying self = {masses, law_count, state_count, segments, EPCA_NEW(size_t, law_count), {0}};
    bool laid = self.newest;
    if (laid && state_count > 2)
        laid = lay_shared_mass(&self) && (layout == EPCA_ORDERED || lay_rounds(&self));
    for (uint32_t state = 0; laid && state < state_count; state++)
        laid = lay_state(&self, state, EPCA_CERTAIN);
    if (laid) qsort(segments->items, segments->count, sizeof *segments->items, by_law_then_end);
    free(self.newest);
    return laid;
}
