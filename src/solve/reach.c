/* A configuration is recurrent if all that it reaches can reach it. Either way, whatever reaches it
 * lies in no other closed class, and is settled. */
#include "solve/product.h"
#include "solve/searches.h"

typedef struct {
    epca_classes *classes;
    size_t count;
    uint64_t products_left;
    epca_product products[2]; /* by direction */
    uint8_t *front, *image;
    uint8_t *is_settled;
    uint32_t *levels; /* 1 plus the distance from the start; 0 if it is not reached */
} search;

static epca_status advance(search *self, epca_direction direction, epca_error *error) {
    self->products_left--;
    return epca_product_apply(&self->products[direction], self->front, self->image, error);
}

/* The period divides the amount by which each move departs from one level down. */
static epca_status find_levels(search *self, size_t start, uint32_t *period, epca_error *error) {
    memset(self->levels, 0, self->count * sizeof *self->levels);
    self->levels[start] = self->front[start] = 1;
    for (uint32_t level = 2, grows = true; grows && self->products_left > 0; level++) {
        EPCA_TRY(advance(self, EPCA_FORWARD, error));
        grows = false;
        for (size_t i = 0; i < self->count; i++) {
            grows |= self->front[i] = self->image[i] && !self->levels[i];
            if (self->front[i]) self->levels[i] = level;
            if (self->image[i] && *period != 1)
                *period = (uint32_t)epca_common_divisor(*period, level - self->levels[i]);
        }
    }
    return EPCA_OK;
}

static epca_status settle_ancestors(search *self, size_t start, epca_error *error) {
    self->is_settled[start] = self->front[start] = 1;
    for (uint8_t grows = true; grows && self->products_left > 0;) {
        EPCA_TRY(advance(self, EPCA_BACKWARD, error));
        grows = false;
        for (size_t i = 0; i < self->count; i++) {
            grows |= self->front[i] = self->image[i] & ~self->is_settled[i];
            self->is_settled[i] |= self->image[i];
        }
    }
    return EPCA_OK;
}

/* The furthest of those reached that cannot come back, or else the first that is not settled. */
static size_t next_start(const search *self) {
    size_t best = self->count;
    for (size_t i = 0; i < self->count; i++)
        if (!self->is_settled[i] && (best == self->count || self->levels[i] > self->levels[best]))
            best = i;
    return best;
}

static bool add_class(search *self, uint32_t period) {
    epca_class found = {.period = period};
    for (size_t i = self->count; i-- > 0;) {
        if (!self->levels[i]) continue;
        self->classes->is_recurrent[i] = true;
        found.example = (epca_configuration)i;
        found.size++;
    }
    return EPCA_PUSH(&self->classes->closed, found);
}

static epca_status explore(search *self, epca_error *error) {
    for (size_t start = 0; start < self->count;) {
        uint32_t period = 0;
        EPCA_TRY(find_levels(self, start, &period, error));
        EPCA_TRY(settle_ancestors(self, start, error));
        if (self->products_left == 0) return EPCA_OK;
        start = next_start(self);
        bool is_closed = start == self->count || self->levels[start] == 0;
        if (is_closed && !add_class(self, period)) return EPCA_NO_MEMORY(error);
    }
    self->classes->is_complete = true;
    return EPCA_OK;
}

epca_status epca_search_by_sets(epca_classes *classes, const epca_schedule *schedule,
                                uint64_t most_products, epca_crew *crew, epca_error *error) {
    size_t count = schedule->chain->configuration_count;
    search self = {.classes = classes,
                   .count = count,
                   .products_left = most_products,
                   .front = EPCA_NEW(uint8_t, count),
                   .image = EPCA_NEW(uint8_t, count),
                   .is_settled = EPCA_NEW(uint8_t, count),
                   .levels = EPCA_NEW(uint32_t, count)};
    bool has_room = self.front && self.image && self.is_settled && self.levels;
    epca_status status = has_room ? EPCA_OK : EPCA_NO_MEMORY(error);
    for (epca_direction way = EPCA_FORWARD; way <= EPCA_BACKWARD && status == EPCA_OK; way++)
        status = epca_product_init(&self.products[way], schedule, crew, EPCA_IN_SETS, way, error);
    if (status == EPCA_OK) status = explore(&self, error);
    epca_product_free(&self.products[EPCA_FORWARD]);
    epca_product_free(&self.products[EPCA_BACKWARD]);
    free(self.front);
    free(self.image);
    free(self.is_settled);
    free(self.levels);
    return status;
}
